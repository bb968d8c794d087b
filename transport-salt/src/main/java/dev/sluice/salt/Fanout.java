package dev.sluice.salt;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.core.client.DeliveryBatch;
import dev.sluice.core.client.Mailbox;
import dev.sluice.core.wire.Cursor;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Hands what Salt sends to the subscriptions that match. It never waits: what a full mailbox cannot take becomes a gap.
 * It belongs to the reader loop.
 */
final class Fanout implements FrameReader.Sink {
    private static final Gap OVERRUN = new Gap(Gap.Cause.OVERRUN, OptionalLong.of(1));
    private static final Gap UNREADABLE = new Gap(Gap.Cause.UNREADABLE, OptionalLong.of(1));
    private static final Gap DISCONNECTED = new Gap(Gap.Cause.DISCONNECTED, OptionalLong.empty());

    /** What the objects of a queued event cost beyond its bytes. */
    private static final int OVERHEAD = 160;

    private final List<Route> routes = new ArrayList<>();
    private final DeliveryBatch.Chain chain = new DeliveryBatch.Chain();
    private final long window;
    private final RateLimitedLog notices;
    private boolean connected;

    Fanout(long window, RateLimitedLog notices) {
        this.window = window;
        this.notices = notices;
    }

    void add(Route route) {
        routes.add(route);
        if (connected) {
            route.mailbox.onLive();
        }
    }

    void remove(Mailbox mailbox) {
        routes.removeIf(route -> route.mailbox.equals(mailbox));
    }

    /** The gap for a cut comes only now, so that a consumer who catches up by other means misses nothing after it. */
    void onConnected() {
        connected = true;
        for (Route route : routes) {
            if (route.mailbox.live().isDone()) {
                route.mailbox.post(DISCONNECTED, Cursor.NONE);
            } else {
                route.mailbox.onLive();
            }
        }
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
            if (route.matches(event.tag()) && admit(route.mailbox)) {
                chain.add(new EventParcel(event, cost));
                route.mailbox.post(chain);
            }
        }
    }

    @Override
    public void onUnreadable(@Nullable String tag, String why) {
        notices.warn("Passing over an event from Salt that cannot be read: " + why);
        for (Route route : routes) {
            if ((tag == null || route.matches(tag)) && admit(route.mailbox)) {
                route.mailbox.post(UNREADABLE, Cursor.NONE);
            }
        }
    }

    /** Says whether the mailbox has room, and counts a loss if not. */
    private boolean admit(Mailbox mailbox) {
        boolean room = mailbox.queuedBytes() < window;
        if (!room) {
            mailbox.post(OVERRUN, Cursor.NONE);
        }
        return room;
    }

    /** A subscription with its compiled patterns. */
    record Route(Mailbox mailbox, List<Glob> patterns) {
        Route(Mailbox mailbox) {
            this(
                    mailbox,
                    mailbox.options().patterns().stream().map(Glob::compile).toList());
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

    private static final class EventParcel extends DeliveryBatch {
        private final Event event;

        EventParcel(Event event, int cost) {
            super(1, cost, 0, 0, 0);
            this.event = event;
        }

        @Override
        protected Delivery delivery() {
            return event;
        }
    }
}
