package com.example.memory;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Takes one subscription's deliveries on a thread of its own and hands them to its handler, one at a time. */
final class Dispatcher {
    final Feed feed;

    private final Place place;
    private final Handler handler;

    /** The thread that is in the handler. */
    private @Nullable Thread running;

    Dispatcher(Place place, Feed feed, Handler handler) {
        this.place = place;
        this.feed = feed;
        this.handler = handler;
    }

    void run() {
        Executor executor = feed.options.executor().orElse(Runnable::run);
        try {
            while (true) {
                Delivery next = feed.take(Duration.ofDays(1));
                if (next != null) {
                    CompletableFuture.runAsync(() -> deliver(next), executor).join();
                }
            }
        } catch (RejectedExecutionException e) {
            feed.close();
            handler.onFailure(new SluiceException(Reason.CLOSED, "the subscription's executor rejected it", e));
        } catch (SluiceException closed) {
            feed.close();
        }
    }

    boolean isRunningElsewhere() {
        return running != null && !isRunningHere();
    }

    boolean isRunningHere() {
        return Thread.currentThread().equals(running);
    }

    void interrupt() {
        if (running != null) {
            running.interrupt();
        }
    }

    private void deliver(Delivery delivery) {
        synchronized (place) {
            if (feed.closed) {
                return;
            }
            running = Thread.currentThread();
        }
        Feed.CONSUMING.set(feed);
        try {
            if (delivery instanceof Event event) {
                handler.onEvent(event);
            } else {
                handler.onGap((Gap) delivery);
            }
        } catch (Throwable thrown) {
            Callbacks.report(thrown);
        }
        Feed.CONSUMING.remove();
        synchronized (place) {
            running = null;
            Thread.interrupted();
            feed.onHandled(delivery);
            place.notifyAll();
        }
    }
}
