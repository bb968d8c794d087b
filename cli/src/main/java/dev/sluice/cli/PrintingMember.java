package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import dev.sluice.cli.io.OutputException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A member of a group whose handler runs on the command's own thread, and returns once its line is flushed. */
final class PrintingMember implements Handler, AutoCloseable {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final Consumer<Delivery> print;
    private final BooleanSupplier wantsMore;
    private @Nullable Subscription subscription;
    private @Nullable RuntimeException failure;

    PrintingMember(Consumer<Delivery> print, BooleanSupplier wantsMore) {
        this.print = print;
        this.wantsMore = wantsMore;
    }

    /** Joins the group. A lazy member waits for the hub as long as it takes. */
    void join(Bus bus, Membership membership, SubscribeOptions asked, boolean lazy) throws InterruptedException {
        SubscribeOptions options = asked.withExecutor(tasks::add);
        subscription = lazy
                ? TailCommand.await(bus.joinAsync(membership, options, this))
                : bus.join(membership, options, this);
    }

    /** Prints until no more is wanted, the timeout or a signal, and says whether it was a signal. */
    boolean follow(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (long left; wantsMore.getAsBoolean() && (left = deadline - System.nanoTime()) > 0; ) {
                Runnable task = tasks.poll(left, TimeUnit.NANOSECONDS);
                if (task != null) {
                    task.run();
                }
                if (failure != null) {
                    throw failure;
                }
            }
            return false;
        } catch (InterruptedException signal) {
            return true;
        }
    }

    @Override
    public void onEvent(Event event) {
        handle(event);
    }

    @Override
    public void onGap(Gap gap) {
        handle(gap);
    }

    @Override
    public void onFailure(SluiceException cause) {
        failure = cause;
    }

    @Override
    public void close() {
        if (subscription != null) {
            subscription.close();
        }
    }

    private void handle(Delivery delivery) {
        try {
            print.accept(delivery);
        } catch (OutputException e) {
            // Leaving first gives the event back at no cost, since a broken stdout is not its fault.
            failure = e;
            close();
            throw e;
        }
        if (!wantsMore.getAsBoolean()) {
            close();
        }
    }
}
