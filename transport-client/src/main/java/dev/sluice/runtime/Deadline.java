package dev.sluice.runtime;

import dev.sluice.SluiceException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * The end of a blocking call.
 *
 * @param timeout how long the call was given
 * @param endNanos when that is over, by {@link System#nanoTime}
 */
public record Deadline(Duration timeout, long endNanos) {
    private static final Duration LONGEST = Duration.ofDays(365L * 100);

    /** Starts a deadline now. */
    public static Deadline after(Duration timeout) {
        long nanos = timeout.isNegative() ? 0 : (timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toNanos();
        return new Deadline(timeout, System.nanoTime() + nanos);
    }

    /** Sets the thread's flag again, and makes the exception for an interrupted wait. */
    public static SluiceException interrupted(String waitingFor) {
        Thread.currentThread().interrupt();
        return new SluiceException(SluiceException.Reason.INTERRUPTED, "interrupted while waiting for " + waitingFor);
    }

    /** A duration as settings spell it. */
    public static String spell(Duration duration) {
        long seconds = duration.toSeconds();
        if (duration.toMillisPart() != 0) {
            return duration.toMillis() + "ms";
        }
        return (seconds > 0 && seconds % 3600 == 0) ? seconds / 3600 + "h" : seconds + "s";
    }

    /** What is left; never negative. */
    public long leftNanos() {
        return Math.max(0, endNanos - System.nanoTime());
    }

    /** The same call's deadline, moved forward. */
    public Deadline earlier(long nanos) {
        return new Deadline(timeout, endNanos - nanos);
    }

    /** This deadline, or one that far from now if that is sooner. */
    public Deadline atMost(Duration most) {
        return leftNanos() <= most.toNanos() ? this : after(most);
    }

    /** This deadline, or one that far from now if that is later. */
    public Deadline atLeast(Duration least) {
        return leftNanos() >= least.toNanos() ? this : after(least);
    }

    /**
     * Waits for a future that a loop completes, and throws its failure anew with the caller's stack.
     *
     * @param advice what to add to the message on timeout
     */
    public <T> T await(CompletableFuture<T> future, String waitingFor, Supplier<String> advice) {
        NonBlocking.refuseWait(waitingFor);
        try {
            return future.get(leftNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw interrupted(waitingFor);
        } catch (TimeoutException e) {
            throw new SluiceException(
                    SluiceException.Reason.TIMEOUT,
                    "waited " + spell(timeout) + " for " + waitingFor + "; " + advice.get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SluiceException cause) {
                throw rethrown(cause);
            }
            throw new SluiceException(SluiceException.Reason.FAILED, "failed while waiting for " + waitingFor, e);
        }
    }

    /** Waits for a future, and says whether it is done. An interrupt ends the wait and stays set. */
    public boolean tryAwait(CompletableFuture<?> future) {
        try {
            future.get(leftNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            return future.isDone();
        }
        return future.isDone();
    }

    /** Waits for a thread to end. An interrupt ends the wait and stays set. */
    public void join(Thread thread) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, leftNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The same failure with the caller's stack. */
    public static SluiceException rethrown(SluiceException failure) {
        return new SluiceException(failure.reason(), String.valueOf(failure.getMessage()), failure.getCause());
    }
}
