package dev.sluice.core.hub.deliver;

/** An amount of work that one step of a pass may do. A unit is roughly the comparing of one byte of a tag. */
final class Slice {
    /** About half a millisecond. */
    private static final long UNITS = 500_000;

    private long left = UNITS;

    void renew() {
        left = UNITS;
    }

    void spend(long units) {
        left -= units;
    }

    boolean isSpent() {
        return left <= 0;
    }
}
