package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Counts what became of each published line. Owned by the command's thread. */
final class Receipts {
    private static final long HANDOVER_SECONDS = 5;

    private final Queue<Pending> pending = new ArrayDeque<>();
    private long accepted;
    private long acceptedAfterFailure;
    private long refused;
    private long unknown;
    private @Nullable Failure firstFailure;

    void add(long line, CompletableFuture<Void> receipt) {
        pending.add(new Pending(line, receipt));
        while (!pending.isEmpty() && pending.element().receipt().isDone() && countNext(0)) {
            pending.remove();
        }
    }

    /** Counts the rest. It follows a flush or a close, so outcomes are known and only have to reach their receipts. */
    void awaitAll() {
        while (!pending.isEmpty() && countNext(HANDOVER_SECONDS)) {
            pending.remove();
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
                + (refused > 0 ? ", " + refused + " refused" : "")
                + (unknown > 0 ? ", " + unknown + " unconfirmed" : "");
    }

    private boolean countNext(long seconds) {
        Pending next = pending.element();
        try {
            next.receipt().get(seconds, SECONDS);
            accepted++;
            acceptedAfterFailure += firstFailure == null ? 0 : 1;
        } catch (ExecutionException e) {
            fail(next.line(), e.getCause() == null ? e : e.getCause());
        } catch (TimeoutException e) {
            fail(next.line(), new SluiceException(Reason.OUTCOME_UNKNOWN, "the hub did not confirm it"));
            unknown += pending.size() - 1;
            pending.clear();
            return false;
        } catch (InterruptedException e) {
            throw new SluiceException(Reason.INTERRUPTED, "interrupted", e);
        }
        return true;
    }

    private void fail(long line, Throwable cause) {
        if (cause instanceof SluiceException e && e.reason() == Reason.OUTCOME_UNKNOWN) {
            unknown++;
        } else {
            refused++;
        }
        if (firstFailure == null) {
            firstFailure = new Failure(line, cause);
        }
    }

    record Failure(long line, Throwable cause) {}

    private record Pending(long line, CompletableFuture<Void> receipt) {}
}
