package dev.sluice.runtime;

import dev.sluice.SluiceException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a bus or a hub down once, whether its owner closes it or a failure does. Thread-safe. */
public final class Closer {
    /**
     * The most that a close keeps of its deadline for ending threads and sockets. A close with a shorter deadline still
     * waits this long, from its start, for I/O threads that are starved of the processor.
     */
    public static final Duration TEARDOWN = Duration.ofSeconds(1);

    /** A close with a shorter deadline still gives users' code this long, from its start, to act on an interrupt. */
    public static final Duration LEAST_FOR_USERS = Duration.ofMillis(250);

    private final String what;
    private final Workers workers;
    private final RateLimitedLog notices;
    private final Supplier<Steps> steps;
    private final AtomicReference<@Nullable SluiceException> reason = new AtomicReference<>();
    private final AtomicBoolean begun = new AtomicBoolean();
    private final AtomicBoolean ownerClosed = new AtomicBoolean();
    private final AtomicBoolean problemTold = new AtomicBoolean();
    private final CompletableFuture<@Nullable SluiceException> problem = new CompletableFuture<>();

    /** Opens when it is down, or has been halted for want of a thread. */
    private final CountDownLatch ended = new CountDownLatch(1);

    /** Makes a closer for a "bus" or a "hub". It asks for the steps only when it needs them. */
    public Closer(String what, Workers workers, RateLimitedLog notices, Supplier<Steps> steps) {
        this.what = what;
        this.workers = workers;
        this.notices = notices;
        this.steps = steps;
    }

    /** The part of a close's deadline that is for waiting on handlers and peers: all but its last fifth. */
    public static Deadline beforeTeardown(Deadline deadline) {
        return deadline.earlier(keptNanos(deadline));
    }

    /** The part of a close's deadline that is for ending threads and sockets. */
    public static long keptNanos(Deadline deadline) {
        return Math.min(deadline.timeout().toNanos() / 5, TEARDOWN.toNanos());
    }

    /** Whether neither a close nor a failure has begun. */
    public boolean isOpen() {
        return reason.get() == null;
    }

    /** Waits until it is down, and throws the failure that took it down, if one did. */
    public void awaitClosed() {
        NonBlocking.refuseWait("the " + what + " to close");
        try {
            ended.await();
        } catch (InterruptedException e) {
            throw Deadline.interrupted("the " + what + " to close");
        }
        if (hasFailed()) {
            requireOpen();
        }
    }

    /** Throws the reason, once a close or a failure has begun. */
    public void requireOpen() {
        SluiceException closing = reason.get();
        if (closing != null) {
            throw Deadline.rethrown(closing);
        }
    }

    /**
     * Closes, or waits for the close that is under way, and throws its problem unless an earlier call has.
     *
     * @param mayWait false if that close may be waiting for the caller
     */
    public void close(Duration timeout, boolean mayWait) {
        Deadline deadline = Deadline.after(timeout);
        boolean closedBefore = problem.isDone();
        if (!closedBefore) {
            NonBlocking.refuseWait("the close of a " + what);
        }
        reason.compareAndSet(null, new SluiceException(SluiceException.Reason.CLOSED, "the " + what + " is closed"));
        // A thread that unwinds from an interrupt closes with its flag set, which must not cost the queued events.
        boolean unwinding = Thread.interrupted();
        try {
            if (!tryShutDown(deadline)) {
                if (!mayWait) {
                    return;
                }
                Deadline.after(timeout.plus(TEARDOWN)).tryAwait(problem);
            }
            if (mayWait && !ownerClosed.getAndSet(true) && hasFailed()) {
                // A failure leaves the workers running, so that handlers get what had arrived.
                workers.close(deadline);
            }
        } finally {
            if (unwinding) {
                Thread.currentThread().interrupt();
            }
        }
        SluiceException outcome = problem.getNow(null);
        if (outcome != null && !(problemTold.getAndSet(true) && closedBefore)) {
            throw Deadline.rethrown(outcome);
        }
    }

    /** Closes in the background, for a cause that the engine cannot go on from. It does not block. */
    public void onFatal(Throwable cause) {
        String why = cause instanceof Workers.NoThread
                ? "because it could not start a thread (" + cause.getCause()
                        + "); raise the limit on threads (ulimit -u, or TasksMax)"
                : "after a failure on its I/O thread: " + cause;
        fail(why, cause);
    }

    /** Closes as {@link #onFatal} does, with a clause of the caller's that follows "the hub has closed". */
    public void fail(String why, @Nullable Throwable cause) {
        var failure = new SluiceException(SluiceException.Reason.FAILED, "the " + what + " has closed " + why, cause);
        if (reason.compareAndSet(null, failure)) {
            try {
                notices.error("The " + what + " is closing " + why, cause);
                if (workers.tryExecute(() -> tryShutDown(Deadline.after(Duration.ZERO)))) {
                    return;
                }
            } catch (OutOfMemoryError noHeapEither) {
                failure.addSuppressed(noHeapEither);
            }
            steps.get().halt(failure);
            ended.countDown();
        }
    }

    private boolean hasFailed() {
        SluiceException closing = reason.get();
        return closing != null && closing.reason() == SluiceException.Reason.FAILED;
    }

    private boolean tryShutDown(Deadline deadline) {
        if (!begun.compareAndSet(false, true)) {
            return false;
        }
        SluiceException outcome = null;
        try {
            outcome = steps.get().shutDown(Objects.requireNonNull(reason.get()), deadline);
        } finally {
            problem.complete(outcome);
            ended.countDown();
        }
        return true;
    }

    /** How one bus or hub goes down. */
    public interface Steps {
        /** Frees everything by the deadline, and returns what the owner must be told, if anything. It runs once. */
        @Nullable
        SluiceException shutDown(SluiceException reason, Deadline deadline);

        /** Makes a failure show without blocking, where no thread can be had. The owner's close does the rest. */
        void halt(SluiceException reason);
    }
}
