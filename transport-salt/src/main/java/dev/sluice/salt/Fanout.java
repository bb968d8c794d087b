package dev.sluice.salt;

import dev.sluice.Gap;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Hands what Salt sends to the subscriptions that match. It never waits: what a full queue cannot take becomes a gap.
 * It belongs to the reader loop.
 */
final class Fanout implements FrameReader.Sink {
    private static final Gap OVERRUN = new Gap(Gap.Cause.OVERRUN, OptionalLong.of(1));
    private static final Gap UNREADABLE = new Gap(Gap.Cause.UNREADABLE, OptionalLong.of(1));
    private static final Gap DISCONNECTED = new Gap(Gap.Cause.DISCONNECTED, OptionalLong.empty());

    /** What the objects of a queued event cost beyond its bytes. */
    private static final int OVERHEAD = 160;

    private final List<Route> routes = new ArrayList<>();
    private final long window;
    private final Client client;
    private boolean connected;

    Fanout(Client client) {
        this.window = client.settings().window();
        this.client = client;
    }

    void add(Route route) {
        routes.add(route);
        if (connected) {
            route.onConnected();
        }
    }

    void remove(DeliveryQueue queue) {
        routes.removeIf(route -> route.queue.equals(queue));
    }

    /** The gap for a cut comes only now, so that a consumer who catches up by other means misses nothing after it. */
    void onConnected() {
        connected = true;
        routes.forEach(Route::onConnected);
    }

    void onCut() {
        connected = false;
    }

    @Override
    public void onEvent(SaltEvent event) {
        // One huge event takes only half of the window, so that those right behind it still find room.
        long size = (long) event.payload().size() + 2L * event.tag().length() + OVERHEAD;
        int cost = (int) Math.min(size, (window + 1) / 2);
        for (Route route : routes) {
            if (route.matches(event.tag()) && admit(route.queue)) {
                route.queue.post(event, cost, Position.NONE);
            }
        }
    }

    @Override
    public void onUnreadable(@Nullable String tag, String why) {
        client.warn("Passing over an event from Salt that cannot be read: " + why);
        for (Route route : routes) {
            if ((tag == null || route.matches(tag)) && admit(route.queue)) {
                route.queue.post(UNREADABLE, Position.NONE);
            }
        }
    }

    /** Says whether the queue has room, and counts a loss if not. */
    private boolean admit(DeliveryQueue queue) {
        boolean room = queue.queuedBytes() < window;
        if (!room) {
            queue.post(OVERRUN, Position.NONE);
        }
        return room;
    }

    /** A subscription with its compiled patterns. */
    static final class Route {
        private final DeliveryQueue queue;
        private final List<Glob> patterns;
        private boolean wasLive;

        Route(DeliveryQueue queue) {
            this.queue = queue;
            this.patterns =
                    queue.options().patterns().stream().map(Glob::compile).toList();
        }

        void onConnected() {
            if (wasLive) {
                queue.post(DISCONNECTED, Position.NONE);
            }
            wasLive = true;
            queue.onLive();
        }

        boolean matches(String tag) {
            for (Glob pattern : patterns) {
                if (pattern.matches(tag)) {
                    return true;
                }
            }
            return false;
        }
    }
}
