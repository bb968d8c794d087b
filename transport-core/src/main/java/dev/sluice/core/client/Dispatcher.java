package dev.sluice.core.client;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Text;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one subscription's handler, one delivery at a time, on a worker or on the user's executor. Thread-safe. */
final class Dispatcher {
    /** After this many parcels a user's executor gets its thread back, for it may have few. */
    private static final int TURN = 16;

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Made beforehand, since the likeliest cause is a full heap. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final SluiceException BROKEN = new SluiceException(
            SluiceException.Reason.FAILED,
            "delivery failed outside the handler, probably for want of memory; subscribe anew");

    private final Mailbox mailbox;
    private final Handler handler;
    private final Executor workers;
    private final Retries retries;
    private final @Nullable Executor userExecutor;
    private final Consumers consumers;
    private final RateLimitedLog notices;
    private final Consumer<SluiceException> close;
    private final Runnable task;

    Dispatcher(
            Mailbox mailbox,
            Handler handler,
            Executor workers,
            Retries retries,
            Consumers consumers,
            RateLimitedLog notices,
            Consumer<SluiceException> close) {
        this.mailbox = mailbox;
        this.handler = handler;
        this.workers = workers;
        this.retries = retries;
        this.userExecutor = mailbox.options().executor().orElse(null);
        this.consumers = consumers;
        this.notices = notices;
        this.close = close;
        Executor executor = userExecutor;
        // An executor is user code too, so even submitting to it is left to a worker.
        this.task = executor == null ? this::drain : () -> submit(executor, FIRST_PAUSE_NANOS);
    }

    void start() {
        workers.execute(task);
    }

    private void submit(Executor executor, long pauseNanos) {
        try {
            if (!mailbox.isClosed() && !offer(executor)) {
                retries.after(pauseNanos, () -> submit(executor, Math.min(2 * pauseNanos, MAX_PAUSE_NANOS)));
            }
        } catch (Throwable rejection) {
            if (!mailbox.isClosed()) {
                end(new SluiceException(
                        SluiceException.Reason.FAILED,
                        "the executor of " + name()
                                + " rejected its handler; close the subscription before its executor",
                        rejection));
            }
        }
    }

    /** False if the executor is a pool that is merely full. One that has shut down might drop the task in silence. */
    private boolean offer(Executor executor) {
        boolean livePool = false;
        try {
            if (executor instanceof ExecutorService pool) {
                if (pool.isShutdown()) {
                    throw new RejectedExecutionException("it has been shut down");
                }
                livePool = true;
            }
        } catch (IllegalStateException | UnsupportedOperationException managed) {
            // A container's pool may keep its life cycle to itself, and then counts as any other executor.
        }
        try {
            executor.execute(this::drain);
            return true;
        } catch (RejectedExecutionException e) {
            if (livePool) {
                return false;
            }
            throw e;
        }
    }

    private void drain() {
        consumers.enter(mailbox);
        try {
            for (int left = TURN; ; left--) {
                boolean more = userExecutor == null || left > 0;
                DeliveryBatch parcel = mailbox.next(more);
                if (parcel != null) {
                    deliverAll(parcel);
                    continue;
                }
                if (!more) {
                    start();
                }
                return;
            }
        } catch (SluiceException failure) {
            end(failure);
        } catch (Throwable broken) {
            end(BROKEN);
            notices.error("Delivery to the handler of " + name() + " failed", broken);
        } finally {
            consumers.leave();
        }
    }

    private void deliverAll(DeliveryBatch parcel) {
        boolean more = true;
        while (more) {
            more = deliver(parcel.delivery()) && mailbox.advanceIn(parcel);
        }
    }

    /** False if the close cut the handler short, in which case the cursor must stay before the delivery. */
    private boolean deliver(Delivery delivery) {
        boolean handled = true;
        try {
            if (delivery instanceof Gap gap) {
                handler.onGap(gap);
            } else {
                handler.onEvent((Event) delivery);
            }
        } catch (Throwable thrown) {
            handled = !mailbox.isClosed();
            String what = delivery instanceof Event event ? Text.quote(event.tag()) : "a gap";
            notices.error("The handler of " + name() + " threw on " + what, thrown);
        }
        if (userExecutor == null) {
            // An interrupt was meant for that delivery, and must not fail the next.
            Thread.interrupted();
        }
        return handled;
    }

    private void end(SluiceException failure) {
        close.accept(failure);
        try {
            handler.onFailure(failure);
        } catch (Throwable thrown) {
            notices.error("The handler of " + name() + " threw on being told that " + failure.getMessage(), thrown);
        }
    }

    private String name() {
        return Text.quote(mailbox.options().patterns().get(0));
    }
}
