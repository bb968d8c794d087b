package dev.sluice.core.hub.store;

import java.util.Map;

/**
 * Events and changes of state that are stored together.
 *
 * @param from the position of the first event
 * @param to the position after the last
 * @param ticket the number of the last submission in it
 */
record Batch(long from, long to, Map<StateKey, byte[]> changes, long ticket) {}
