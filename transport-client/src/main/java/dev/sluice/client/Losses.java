package dev.sluice.client;

import dev.sluice.Gap;

/**
 * A count of gaps.
 *
 * @param events the events in those whose size is known
 */
record Losses(long gaps, long events) {
    static final Losses NONE = new Losses(0, 0);

    Losses plus(Gap gap) {
        return new Losses(gaps + 1, events + gap.lost().orElse(0));
    }

    Losses plus(Losses more) {
        return new Losses(gaps + more.gaps, events + more.events);
    }
}
