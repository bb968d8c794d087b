package dev.sluice.contract;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A handler that keeps all that it is given. Thread-safe. */
public final class Recorder implements Handler {
    private final Handler first;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final CompletableFuture<SluiceException> failure = new CompletableFuture<>();
    private volatile boolean sawGap;

    /** Only records. */
    public Recorder() {
        this(event -> {});
    }

    /** Gives each event to another handler, and records it when that returns or throws. */
    public Recorder(Handler first) {
        this.first = first;
    }

    @Override
    public void onEvent(Event event) throws Exception {
        try {
            first.onEvent(event);
        } finally {
            add(event);
        }
    }

    @Override
    public void onGap(Gap gap) {
        add(gap);
        sawGap = true;
    }

    @Override
    public void onFailure(SluiceException cause) {
        failure.complete(cause);
    }

    /** The events and gaps so far, in order. */
    public synchronized List<Delivery> deliveries() {
        return List.copyOf(deliveries);
    }

    /** The events so far. */
    public List<Event> events() {
        return only(Event.class);
    }

    /** The gaps so far. */
    public List<Gap> gaps() {
        return only(Gap.class);
    }

    /** How many events and gaps there are so far. */
    synchronized int size() {
        return deliveries.size();
    }

    /** Waits for at least this many events and returns all so far. Any gap fails the test. */
    public List<Event> awaitEvents(int count) {
        try {
            Await.until(count + " events arrive", () -> size() >= count || sawGap || failure.isDone());
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "; got " + this, e);
        }
        List<Event> events = events();
        if (events.size() < count || !gaps().isEmpty()) {
            throw new AssertionError("expected " + count + " events and no gap but got " + this);
        }
        return events;
    }

    /** Waits until the subscription fails. */
    SluiceException awaitFailure() {
        return Await.result(failure);
    }

    @Override
    public String toString() {
        List<Gap> gaps = gaps();
        return events().size() + " events and " + gaps.size() + " gaps " + gaps.subList(0, Math.min(5, gaps.size()))
                + (failure.isDone() ? ", then " + failure.join() : "");
    }

    private synchronized void add(Delivery delivery) {
        deliveries.add(delivery);
    }

    private <T> List<T> only(Class<T> type) {
        return deliveries().stream().filter(type::isInstance).map(type::cast).toList();
    }
}
