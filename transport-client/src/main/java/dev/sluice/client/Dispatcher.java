package dev.sluice.client;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.runtime.Platform;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.Threads;
import dev.sluice.runtime.WorkerPool;
import dev.sluice.syntax.Text;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one subscription's handler, one delivery at a time, on a worker, the user's executor or the reader. Thread-safe. */
final class Dispatcher {
    /** After this many batches a user's executor or the reader gets its thread back, and so does a pool that has no more. */
    private static final int TURN = 16;

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Made beforehand, since the likeliest cause is a full heap. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final SluiceException BROKEN = new SluiceException(
            SluiceException.Reason.FAILED,
            "delivery failed outside the handler, probably for want of memory; subscribe anew");

    private final @Nullable ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final Mailbox mailbox;
    private final Handler handler;
    private final @Nullable Executor userExecutor;
    private final ConsumerState consumer;
    private final Shared shared;
    private final Consumer<SluiceException> close;
    private final boolean pooled;
    private final Runnable starter;

    /** Makes one on the thread that subscribes, whose context class loader the handler gets. */
    Dispatcher(
            Mailbox mailbox,
            Handler handler,
            @Nullable Executor executor,
            Shared shared,
            Consumer<SluiceException> close) {
        this.mailbox = mailbox;
        this.handler = handler;
        this.userExecutor = executor;
        this.consumer = ConsumerState.ofHandler(mailbox.source, executor);
        this.shared = shared;
        this.close = close;
        Executor reader = executor == null ? shared.reader : null;
        this.pooled = executor == null && reader == null;
        // An executor is user code too, so even submitting to it is left to a worker.
        Runnable task = executor == null ? this::drain : () -> submit(executor, FIRST_PAUSE_NANOS);
        this.starter =
                reader == null ? () -> shared.pool.execute(task) : () -> reader.execute(() -> NonBlocking.run(task));
    }

    void start() {
        starter.run();
    }

    private void submit(Executor executor, long pauseNanos) {
        try {
            if (!mailbox.isClosed() && !offer(executor)) {
                shared.retries.schedule(pauseNanos, () -> submit(executor, Math.min(2 * pauseNanos, MAX_PAUSE_NANOS)));
            }
        } catch (Throwable rejection) {
            if (!mailbox.isClosed()) {
                end(new SluiceException(
                        SluiceException.Reason.FAILED,
                        "the executor of " + mailbox.name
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
        shared.running.enter(mailbox, mailbox.name);
        ConsumerState outer = ConsumerState.swap(consumer);
        ClassLoader outerContext = Threads.swapContext(context);
        try {
            for (long left = TURN; ; left--) {
                boolean more = left > 0 || (pooled && !shared.pool.isCrowded());
                DeliveryBatch batch = mailbox.next(more);
                if (batch != null) {
                    deliverAll(batch);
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
            shared.log.error("Delivery to the handler of " + mailbox.name + " failed", broken);
        } finally {
            Threads.swapContext(outerContext);
            ConsumerState.swap(outer);
            shared.running.leave();
        }
    }

    private void deliverAll(DeliveryBatch batch) {
        if (batch instanceof Assignment assignment) {
            deliver(assignment);
            return;
        }
        boolean more = true;
        while (more) {
            more = deliver(mailbox.deliveryOf(batch)) && mailbox.advanceIn(batch);
        }
    }

    private void deliver(Assignment assignment) {
        Delivery delivery = assignment.claim();
        if (delivery == null) {
            return;
        }
        Throwable thrown = handle(delivery);
        if (thrown == null) {
            assignment.onAcknowledged();
        } else if (mailbox.isClosed()) {
            assignment.onAbandoned();
        } else {
            assignment.fail(thrown);
            report(delivery, thrown);
        }
    }

    /** False if the close cut the handler short, in which case the cursor must stay before the delivery. */
    private boolean deliver(Delivery delivery) {
        Throwable thrown = handle(delivery);
        if (thrown == null) {
            return true;
        }
        boolean handled = !mailbox.isClosed();
        report(delivery, thrown);
        return handled;
    }

    /** Runs the handler, and returns what it threw. */
    private @Nullable Throwable handle(Delivery delivery) {
        try {
            if (delivery instanceof Gap gap) {
                handler.onGap(gap);
            } else {
                handler.onEvent((Event) delivery);
            }
            return null;
        } catch (Throwable thrown) {
            return thrown;
        } finally {
            if (userExecutor == null) {
                // An interrupt was meant for that delivery, and must not fail the next.
                Thread.interrupted();
            }
        }
    }

    private void report(Delivery delivery, Throwable thrown) {
        String what = delivery instanceof Event event ? Text.quote(event.tag()) : "a gap";
        shared.log.error("The handler of " + mailbox.name + " threw on " + what, thrown);
    }

    private void end(SluiceException failure) {
        close.accept(failure);
        ClassLoader outerContext = Threads.swapContext(context);
        try {
            handler.onFailure(failure);
        } catch (Throwable thrown) {
            shared.log.error(
                    "The handler of " + mailbox.name + " threw on being told that " + failure.getMessage(), thrown);
        } finally {
            Threads.swapContext(outerContext);
        }
    }

    /**
     * What the dispatchers of one bus share.
     *
     * @param retries runs tasks after a delay and one at a time, so that waiting for a full executor takes one thread
     * @param reader the loop that runs handlers in the pool's place, if their user has asked for that
     */
    record Shared(
            WorkerPool pool,
            Platform.Timer retries,
            RunningHandlers running,
            RateLimitedLog log,
            @Nullable Executor reader) {}
}
