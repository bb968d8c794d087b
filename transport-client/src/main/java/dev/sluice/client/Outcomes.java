package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.runtime.RateLimitedLog;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reports each settled event through its receipt, or else among the failures. The outbox's lock guards it. */
final class Outcomes {
    final Failures failures = new Failures();

    private final Queue<Receipt> receipts = new ArrayDeque<>();
    private final Callbacks callbacks;
    private final RateLimitedLog log;

    private long accepted;
    private long refused;
    private long unknown;

    Outcomes(Callbacks callbacks, RateLimitedLog log) {
        this.callbacks = callbacks;
        this.log = log;
    }

    void addReceipt(long number, CompletableFuture<Void> future) {
        receipts.add(new Receipt(number, future));
    }

    /** Reports the events from one number to just before another. */
    void report(long from, long until, @Nullable SluiceException failure) {
        long unwatched = until - from;
        if (failure == null) {
            accepted += unwatched;
        } else if (failure.reason() == SluiceException.Reason.OUTCOME_UNKNOWN) {
            unknown += unwatched;
        } else {
            refused += unwatched;
        }
        for (; !receipts.isEmpty() && receipts.element().number < until; unwatched--) {
            callbacks.complete(receipts.remove().future, failure);
        }
        if (failure != null && unwatched > 0) {
            failures.add(failure, unwatched);
            log.warn(Failures.events(unwatched) + " failed: " + failure.getMessage());
        }
    }

    Totals totals(long queued) {
        return new Totals(queued, accepted, refused, unknown);
    }

    /** How many events have no outcome yet, and how many have had each. */
    record Totals(long queued, long accepted, long refused, long unknown) {}

    private record Receipt(long number, CompletableFuture<Void> future) {}
}
