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
        for (; !receipts.isEmpty() && receipts.element().number < until; unwatched--) {
            callbacks.complete(receipts.remove().future, failure);
        }
        if (failure != null && unwatched > 0) {
            failures.add(failure, unwatched);
            log.warn(Failures.events(unwatched) + " failed: " + failure.getMessage());
        }
    }

    private record Receipt(long number, CompletableFuture<Void> future) {}
}
