package dev.sluice.client;

/**
 * How far a subscription's handler or poller has come.
 *
 * @param handled the place up to which everything is handled
 * @param handledBytes the cost of all the events that it has ever handled
 * @param queuedEvents the events that were posted and are not handled yet
 * @param oldestMillis when the hub accepted the oldest of those, or zero
 * @param republishes whether its consumer has ever published, through any bus
 */
public record Progress(
        Position handled, long handledBytes, long queuedEvents, long oldestMillis, boolean republishes) {}
