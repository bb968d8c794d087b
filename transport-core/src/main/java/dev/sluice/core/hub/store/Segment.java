package dev.sluice.core.hub.store;

/**
 * One file of the log.
 *
 * @param first the position of its first event
 * @param latestBefore no event of an earlier segment has a later time
 * @param size its bytes; for the segment being written, those that it had when it was listed
 */
record Segment(long first, long latestBefore, long size) {
    String name() {
        return Names.segment(first);
    }
}
