package dev.sluice.contract;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Inbox;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that fail the test instead of hanging it. */
public final class Await {
    /** How long anything may take before it counts as a hang. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final long CHECK_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private Await() {}

    /** Waits for a condition, described as in "the hub pauses". */
    public static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("gave up waiting until " + what);
            }
            LockSupport.parkNanos(CHECK_EVERY_NANOS);
        }
    }

    /** A future's value. An unchecked exception that it failed with is thrown as it is. */
    public static <T> T result(Future<T> future) {
        try {
            return future.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw new AssertionError("the future failed", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted while waiting for a future", e);
        } catch (TimeoutException e) {
            throw new AssertionError("gave up waiting for a future", e);
        }
    }

    /** An inbox's next event or gap. */
    static Delivery delivery(Inbox inbox) {
        Delivery next = inbox.poll(PATIENCE);
        if (next == null) {
            throw new AssertionError("gave up waiting for a delivery");
        }
        return next;
    }

    /** An inbox's next delivery, which must be an event. */
    public static Event event(Inbox inbox) {
        Delivery next = delivery(inbox);
        if (next instanceof Event event) {
            return event;
        }
        throw new AssertionError("expected an event but got " + next);
    }
}
