package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.core.hub.flow.Hold;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Answers requests to open or resume a subscription. */
final class SubscribeRequests {
    private final HubContext hub;
    private final Parts parts;
    private final EventLog log;
    private final Starts starts;
    private final Subscribers subscribers;
    private final RateLimitedLog notices;

    SubscribeRequests(HubContext hub, Parts parts, Subscribers subscribers, RateLimitedLog notices) {
        this.hub = hub;
        this.parts = parts;
        this.log = parts.log();
        this.starts = new Starts(hub.epoch(), parts);
        this.subscribers = subscribers;
        this.notices = notices;
    }

    /** Sends the answer, or throws if the request must cost the client its connection. */
    void answer(Requests.Subscribe request, Subscriber subscriber, Consumer<Message> send) {
        int id = request.id();
        if (subscriber.attached(id) != null) {
            throw Wire.violation("subscription " + id + " is open already");
        }
        Access access = subscriber.access();
        HubSubscription known = subscriber.subscription(id);
        if (known != null
                && request.start() == Requests.Start.RESUME
                && request.cursor().epoch() == hub.epoch()) {
            resume(known, request, send);
            subscriber.add(known);
            return;
        }
        if (known != null) {
            subscriber.remove(id);
        }
        int limit = hub.config().maxSubscriptions();
        if (subscriber.subscriptions().size() >= limit) {
            subscriber.dropUnresumed();
        }
        if (subscriber.subscriptions().size() >= limit) {
            throw Wire.tooManySubscriptions(limit);
        }
        try {
            open(request, subscriber, access, send);
        } catch (SluiceException refusal) {
            send.accept(new Replies.Rejected(id, refusal));
        }
    }

    private void resume(HubSubscription subscription, Requests.Subscribe request, Consumer<Message> send) {
        long position = request.cursor().position();
        if (subscription.isOvertaken() || position < subscription.startedAt()) {
            starts.start(subscription, request, placeAfterLoss(subscription, request), send);
            return;
        }
        long from = subscription.resumePoint(position);
        if (from >= log.tail() && !log.isBoundary(from)) {
            throw Wire.violation("subscription " + request.id() + " resumes in the middle of an event");
        }
        subscription.resume(position, request.count(), request.credit());
        send.accept(new Replies.Subscribed(request.id(), position, null));
    }

    /** Without a store, one that was overtaken would only be overtaken again at the oldest event. */
    private Replies.Subscribed placeAfterLoss(HubSubscription subscription, Requests.Subscribe request) {
        boolean toldOfStart = request.cursor().position() >= subscription.startedAt();
        if (toldOfStart && parts.history().hasStore()) {
            return starts.place(request);
        }
        long start = subscription.isOvertaken() && !parts.history().hasStore()
                ? log.head()
                : Math.max(subscription.startedAt(), parts.history().oldest());
        return new Replies.Subscribed(request.id(), start, Gap.Cause.CURSOR_TOO_OLD);
    }

    /** A denied pattern stays in the subscription, so that it works as soon as a rule allows it. */
    private void open(Requests.Subscribe request, Subscriber subscriber, Access access, Consumer<Message> send) {
        List<Glob> patterns = request.patterns().stream().map(Glob::compile).toList();
        List<Glob> denied = patterns.stream()
                .filter(pattern -> !access.maySubscribe(pattern))
                .toList();
        if (denied.size() == patterns.size()) {
            throw denial(access, denied);
        }
        Replies.Subscribed reply = starts.place(request);
        Duration length = Collections.min(List.of(request.hold(), hub.config().maxHold()));
        var hold = new Hold(length, Math.max(0, log.head() - reply.position()));
        hold.setCap(access.longestHold());
        var subscription = new HubSubscription(request.id(), subscriber, parts, new TagFilter(patterns, access), hold);
        subscribers.register(subscription, request.start() != Requests.Start.RESUME);
        starts.start(subscription, request, reply, send);
        subscriber.add(subscription);
        if (!denied.isEmpty()) {
            String why = denial(access, denied).getMessage();
            notices.warn("The " + subscription.label() + " gets only what its other patterns match: " + why);
            send.accept(new Replies.Warning(request.id(), "only its other patterns deliver: " + why));
        }
    }

    static SluiceException denial(Access access, List<Glob> denied) {
        return access.denied("subscribe to " + Text.quote(denied.get(0).toString())
                + (denied.size() > 1 ? " and " + (denied.size() - 1) + " more" : ""));
    }
}
