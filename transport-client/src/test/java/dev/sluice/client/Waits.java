package dev.sluice.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that fail the test instead of hanging it. */
final class Waits {
    private static final long PATIENCE_SECONDS = 30;

    private Waits() {}

    static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS)) {
                throw new AssertionError("gave up waiting until " + what);
            }
            LockSupport.parkNanos(500_000);
        }
    }

    static <T> T result(CompletableFuture<T> future) {
        until("a future completes", future::isDone);
        return future.join();
    }

    /** Starts a call on a thread of its own, and returns when that thread waits or is done. */
    static Call blocked(Runnable call) {
        var thread = new CompletableFuture<Thread>();
        CompletableFuture<Void> outcome = CompletableFuture.runAsync(call, task -> {
            thread.complete(new Thread(task));
            thread.join().start();
        });
        until("the call blocks", () -> outcome.isDone() || thread.join().getState() == Thread.State.TIMED_WAITING);
        return new Call(thread.join(), outcome);
    }

    record Call(Thread thread, CompletableFuture<Void> outcome) {}
}
