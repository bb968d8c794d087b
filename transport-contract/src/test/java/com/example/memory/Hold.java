package com.example.memory;

import java.time.Duration;

/** Decides whether publishers wait for one subscription: only while it advances a sixteenth of the log per hold. */
final class Hold {
    final Duration length;
    boolean holding;
    boolean cutLoose;

    private final long step;
    private long since;
    private long mark;

    Hold(Duration length, long logSize) {
        this.length = length;
        this.step = logSize / 16;
    }

    /** Takes the subscription's place and the log's end, and returns whether that made the hold expire. */
    boolean review(long place, long end, long now) {
        if (cutLoose || length.isZero()) {
            cutLoose &= place < end || (now - since) / 5 < length.toNanos();
        } else if (end - place < (holding ? step : 2 * step)) {
            holding = false;
        } else if (!holding || place - mark >= step) {
            holding = true;
            mark = place;
            since = now;
        } else if (nanosLeft(now) <= 0) {
            holding = false;
            cutLoose = true;
            since = now;
            return true;
        }
        return false;
    }

    long nanosLeft(long now) {
        return holding ? length.toNanos() - (now - since) : Long.MAX_VALUE;
    }
}
