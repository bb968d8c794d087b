package dev.sluice.metrics;

import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import io.micrometer.core.instrument.Clock;
import java.util.concurrent.TimeUnit;

/** A hub's status, asked for at most once a second, so that all the meters of a scrape share one. Thread-safe. */
final class RecentStatus {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Hub hub;
    private final Clock clock;
    private Status status;
    private boolean answered = true;
    private long askedNanos;

    /** The first status stands in only if the hub does not answer the first reading. */
    RecentStatus(Hub hub, Status first, Clock clock) {
        this.hub = hub;
        this.clock = clock;
        this.status = first;
        this.askedNanos = clock.monotonicTime() - FRESH_NANOS;
    }

    /** The last status that the hub gave. While it gives none, counters therefore stand still instead of starting anew. */
    synchronized Status get() {
        refresh();
        return status;
    }

    /** Whether the hub answered when it was last asked. */
    synchronized boolean isAnswered() {
        refresh();
        return answered;
    }

    private void refresh() {
        if (clock.monotonicTime() - askedNanos >= FRESH_NANOS) {
            try {
                status = hub.status();
                answered = true;
            } catch (SluiceException closedOrStuck) {
                answered = false;
            }
            askedNanos = clock.monotonicTime();
        }
    }
}
