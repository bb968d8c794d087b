package dev.sluice.core.hub;

import dev.sluice.core.io.Alarm;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One client's feeds. They outlast a cut, still counting and still holding, until the client returns or its time is up.
 * It belongs to the writer loop.
 */
final class Subscriber {
    /** How long cut-off feeds are kept, unless one has a longer hold. */
    static final Duration MIN_GRACE = Duration.ofMinutes(1);

    private static final int WRITES_PER_TURN = 4;

    private final Router router;
    private final Map<Integer, Feed> feeds = new LinkedHashMap<>();
    private final Set<Feed> unresumed = new LinkedHashSet<>();
    private final ArrayDeque<Feed> ready = new ArrayDeque<>();
    private final Alarm expiry;
    private Visitor visitor;
    private @Nullable PubConnection connection;
    private boolean queued;
    private int throttles;

    /** The number of the throttle in force, or zero. */
    private int throttle;

    Subscriber(Router router, Visitor visitor) {
        this.router = router;
        this.visitor = visitor;
        this.expiry = new Alarm(router.loop, this::leave);
    }

    Visitor visitor() {
        return visitor;
    }

    Collection<Feed> feeds() {
        return feeds.values();
    }

    boolean mayReceive(byte[] tag, int length) {
        return visitor.access().mayReceive(tag, length);
    }

    boolean isCutOff() {
        return connection == null;
    }

    void fence() {
        if (connection != null) {
            connection.sayBye(Refusals.replaced());
        }
    }

    void attach(Visitor newVisitor, PubConnection newConnection) {
        assert router.loop.inLoop();

        visitor = newVisitor;
        connection = newConnection;
        expiry.cancel();
    }

    void detach(boolean forGood) {
        assert router.loop.inLoop();
        connection = null;
        router.pacer.exempt(this, false);
        ready.forEach(feed -> feed.queued = false);
        ready.clear();
        unresumed.addAll(feeds.values());
        if (forGood || feeds.isEmpty()) {
            leave();
        } else {
            Duration grace = feeds.values().stream()
                    .map(feed -> feed.hold.length)
                    .reduce(MIN_GRACE, (a, b) -> a.compareTo(b) > 0 ? a : b);
            expiry.ensure(grace.toNanos());
            List.copyOf(feeds.values()).forEach(router.subscribers::yieldToSuccessor);
        }
    }

    @Nullable
    Feed feed(int id) {
        return feeds.get(id);
    }

    /** The feed with this id, if it is sending on the present connection. */
    @Nullable
    Feed attachedFeed(int id) {
        Feed feed = feeds.get(id);
        return feed == null || unresumed.contains(feed) ? null : feed;
    }

    void add(Feed feed) {
        router.subscribers.register(feed);
        feeds.put(feed.id, feed);
    }

    void onResumed(Feed feed) {
        unresumed.remove(feed);
        enqueue(feed);
    }

    void remove(int id) {
        Feed feed = feeds.remove(id);
        if (feed != null) {
            unresumed.remove(feed);
            router.subscribers.unregister(feed);
        }
    }

    /** Drops the feeds that the client closed while it was cut off. */
    void dropUnresumed() {
        List.copyOf(unresumed).forEach(feed -> remove(feed.id));
        if (throttle != 0) {
            throttle(true);
        }
    }

    void refreshCursors() {
        feeds.values().forEach(Feed::refreshCursor);
    }

    void throttle(boolean on) {
        router.pacer.exempt(this, false);
        throttle = on ? ++throttles | Integer.MIN_VALUE : 0;
        send(new Message.Brief(Wire.THROTTLE, throttle));
    }

    /** Only now may the hub read on: until the client has heard, its other threads could fill the whole log. */
    void onThrottled(int number) {
        if (number != 0 && number == throttle) {
            router.pacer.exempt(this, true);
        }
    }

    void send(Message message) {
        if (connection != null) {
            connection.send(message);
        }
    }

    /** Gives a feed a turn in the router's next pass. */
    void enqueue(Feed feed) {
        if (!feed.queued && connection != null && (unresumed.isEmpty() || !unresumed.contains(feed))) {
            feed.queued = true;
            ready.add(feed);
            askForTurn();
        }
    }

    void askForTurn() {
        if (!queued) {
            queued = true;
            router.enqueue(this);
        }
    }

    /** Writes while the socket takes it, the feeds in turn. A socket that is full asks again when it has drained. */
    void pump(Output out) {
        queued = false;
        PubConnection target = connection;
        if (target == null) {
            return;
        }
        for (int i = 0; i < WRITES_PER_TURN && !ready.isEmpty() && target.isWritable(); i++) {
            out.begin(target.allowance());
            for (int turns = ready.size() + WRITES_PER_TURN; turns > 0 && !ready.isEmpty() && out.hasRoom(); turns--) {
                Feed feed = ready.remove();
                feed.queued = !feed.closed && feed.pump(out);
                if (feed.queued) {
                    ready.add(feed);
                }
            }
            target.write(out);
        }
        if (ready.isEmpty()) {
            target.onIdle();
        } else if (target.isWritable()) {
            askForTurn();
        }
    }

    /** Gives up a cut-off feed to its successor. */
    void yieldFeed(int id) {
        remove(id);
        if (feeds.isEmpty()) {
            expiry.cancel();
            leave();
        }
    }

    boolean hasUnsent() {
        return connection != null && feeds.values().stream().anyMatch(Feed::hasUnsent);
    }

    private void leave() {
        List.copyOf(feeds.keySet()).forEach(this::remove);
        router.subscribers.remove(this);
    }
}
