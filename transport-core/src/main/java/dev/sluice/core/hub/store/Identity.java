package dev.sluice.core.hub.store;

/**
 * What all files of one store have in common.
 *
 * @param hubId names the hub to its clients, across restarts
 * @param secret never leaves the files, so that no publisher can put something into a payload that passes for a record
 */
record Identity(long hubId, long secret) {
    /** What the records of one segment start with, once their offset is mixed in. */
    long markerOf(long first) {
        return secret ^ Long.reverse(first);
    }
}
