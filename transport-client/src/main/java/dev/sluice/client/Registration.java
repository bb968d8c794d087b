package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Subscription;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.runtime.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The life of a server or a watch of presence, as its owner holds it. Thread-safe. */
final class Registration implements Subscription {
    /** What it is, for people. */
    final String name;

    final CompletableFuture<Void> live = new CompletableFuture<>();
    private final @Nullable ClassLoader context = Thread.currentThread().getContextClassLoader();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final ClientBus bus;

    Registration(ClientBus bus, String name) {
        this.bus = bus;
        this.name = name;
    }

    @Override
    public String cursor() {
        return "";
    }

    @Override
    public void close() {
        end(new SluiceException(Reason.CLOSED, "the " + name + " is closed"));
    }

    @Override
    public void closeAndWait(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        NonBlocking.refuseWait("a handler to return");
        close();
        bus.handlers.awaitReturn(this, deadline);
    }

    /** Ends it, and says whether its owner has yet to learn of that: it was live, and had not ended before. */
    boolean end(SluiceException cause) {
        live.completeExceptionally(cause);
        return ended.complete(null) && !live.isCompletedExceptionally();
    }

    boolean isEnded() {
        return ended.isDone();
    }

    /** Runs a task at the end, or now if that has passed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tasks do not throw.
    void atEnd(Runnable task) {
        ended.thenRun(task);
    }

    /** Runs the owner's code as a handler, which the bus's close waits for. */
    void runAsHandler(Runnable task) {
        bus.handlers.enter(this, "the " + name);
        ClassLoader outer = Threads.swapContext(context);
        try {
            task.run();
        } finally {
            Threads.swapContext(outer);
            bus.handlers.leave();
            // An interrupt was meant for that task, and must not fail the thread's next.
            Thread.interrupted();
        }
    }

    Subscription await() {
        try {
            Deadline.after(bus.settings.connectTimeout())
                    .await(live, "the " + name + " (connectTimeout)", bus.session::diagnosis);
            return this;
        } catch (SluiceException e) {
            close();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither stage can fail.
    CompletableFuture<Subscription> whenLive(Callbacks callbacks) {
        CompletableFuture<Subscription> future = NonBlocking.future();
        future.whenComplete((value, failure) -> {
            if (failure != null) {
                close();
            }
        });
        live.whenComplete((unused, failure) -> callbacks.complete(future, this, failure, context));
        return future;
    }
}
