package dev.sluice.runtime;

import dev.sluice.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Keeps a handler that runs on a reader loop from waiting, since what it waits for may have to come through that loop. */
public final class NonBlocking {
    private static final ThreadLocal<@Nullable Boolean> ACTIVE = new ThreadLocal<>();

    private NonBlocking() {}

    /** Runs a task during which this thread's waits, on any bus or hub, are refused. */
    public static void run(Runnable task) {
        ACTIVE.set(true);
        try {
            task.run();
        } finally {
            ACTIVE.set(null);
        }
    }

    /** Throws {@code WOULD_BLOCK} if the calling thread, which is about to wait, is inside {@link #run}. */
    public static void refuseWait(String waitingFor) {
        if (ACTIVE.get() != null) {
            throw new SluiceException(
                    SluiceException.Reason.WOULD_BLOCK,
                    "a handler under dispatch=direct may not wait for " + waitingFor
                            + "; make the call on another thread, or give the subscription an executor");
        }
    }

    /** Makes a future for a user, on which such a thread cannot wait. The same goes for the stages that depend on it. */
    public static <T> CompletableFuture<T> future() {
        return new GuardedFuture<>();
    }

    private static final class GuardedFuture<T> extends CompletableFuture<T> {
        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new GuardedFuture<>();
        }

        @Override
        public T get() throws InterruptedException, ExecutionException {
            refuseUnlessDone();
            return super.get();
        }

        @Override
        public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
            refuseUnlessDone();
            return super.get(timeout, unit);
        }

        @Override
        public T join() {
            refuseUnlessDone();
            return super.join();
        }

        private void refuseUnlessDone() {
            if (!isDone()) {
                refuseWait("a future");
            }
        }
    }
}
