package dev.sluice.core.hub.flow;

/** A subscription that still needs part of the log. */
public interface Lagging {
    /** The position of a subscription that needs nothing. */
    long NOTHING = Long.MAX_VALUE;

    /** Its hold. */
    Hold hold();

    /** The position from which its client has not confirmed receiving, or {@link #NOTHING}. */
    long unreceivedFrom();

    /** The position from which its client has received events and not handled them, or {@link #NOTHING}. */
    long unhandledFrom();
}
