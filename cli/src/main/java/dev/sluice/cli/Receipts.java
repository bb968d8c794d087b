package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts what became of each published event. Owned by the command's thread. */
final class Receipts {
    private static final long HANDOVER_NANOS = Duration.ofSeconds(10).toNanos();

    private final Queue<Pending> pending = new ArrayDeque<>();
    private final Predicate<Failure> skip;
    private long accepted;
    private long acceptedAfterFailure;
    private long refused;
    private long unknown;
    private long unsent;
    private long skipped;
    private @Nullable Failure firstFailure;

    /** Takes what decides whether a failure costs only its own line. */
    Receipts(Predicate<Failure> skip) {
        this.skip = skip;
    }

    /** Counts a line as skipped if its failure allows that, and says whether it does. */
    boolean trySkip(long line, Throwable cause) {
        boolean skips = skip.test(new Failure(line, cause));
        skipped += skips ? 1 : 0;
        return skips;
    }

    long skipped() {
        return skipped;
    }

    void add(long line, CompletableFuture<Void> receipt) {
        pending.add(new Pending(line, receipt));
        while (!pending.isEmpty() && pending.element().receipt().isDone()) {
            count(pending.remove());
        }
    }

    /** Counts the rest. It follows a flush or a close, so outcomes are known and only have to reach their receipts. */
    void awaitAll() {
        long deadline = System.nanoTime() + HANDOVER_NANOS;
        while (!pending.isEmpty()) {
            Pending next = pending.remove();
            count(new Pending(next.line(), next.receipt().orTimeout(deadline - System.nanoTime(), NANOSECONDS)));
        }
    }

    int pending() {
        return pending.size();
    }

    long accepted() {
        return accepted;
    }

    boolean noneFailed() {
        return firstFailure == null;
    }

    @Nullable
    Failure firstFailure() {
        return firstFailure;
    }

    String summary() {
        return Human.count(accepted, "event") + " sent"
                + (acceptedAfterFailure > 0 ? " (" + acceptedAfterFailure + " of them from later lines)" : "")
                + (skipped > 0 ? ", " + Human.count(skipped, "line") + " skipped" : "")
                + (refused > 0 ? ", " + refused + " refused" : "")
                + (unknown > 0 ? ", " + unknown + " unconfirmed" : "")
                + (unsent > 0 ? ", " + unsent + " never sent" : "");
    }

    /** It ignores interrupts, since the count has to be true after a signal too. */
    private void count(Pending next) {
        Throwable failure = next.receipt().handle((done, cause) -> cause).join();
        if (failure == null) {
            accepted++;
            acceptedAfterFailure += firstFailure == null ? 0 : 1;
        } else if (failure instanceof TimeoutException) {
            fail(next.line(), new SluiceException(Reason.OUTCOME_UNKNOWN, "the hub did not confirm it"));
        } else {
            Throwable wrapped = failure instanceof CompletionException ? failure.getCause() : null;
            fail(next.line(), wrapped == null ? failure : wrapped);
        }
    }

    private void fail(long line, Throwable cause) {
        if (trySkip(line, cause)) {
            return;
        }
        if (Failures.is(Reason.OUTCOME_UNKNOWN, cause)) {
            unknown++;
        } else if (Failures.is(Reason.CLOSED, cause)) {
            unsent++;
        } else {
            refused++;
        }
        if (firstFailure == null) {
            firstFailure = new Failure(line, cause);
        }
    }

    record Failure(long line, Throwable cause) {
        /** Takes what ended the wait for the hub, if anything did. */
        String describe(@Nullable Throwable stop) {
            boolean gaveUp = Failures.is(Reason.TIMEOUT, stop) && !Failures.is(Reason.DENIED, cause);
            return Failures.describe(cause) + (gaveUp ? "; to wait longer, raise publishTimeout" : "");
        }
    }

    private record Pending(long line, CompletableFuture<Void> receipt) {}
}
