package dev.sluice.core.hub.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A policy for a log of 64 MiB, with a clock and subscriptions that a test moves by hand. */
final class Scenario implements FlowPolicy.Listener<Scenario.Subscription> {
    static final long MIB = 1 << 20;
    static final long LOG = 64 * MIB;
    static final Thresholds THRESHOLDS = new Thresholds(LOG);

    final FlowPolicy<Subscription> policy = new FlowPolicy<>(THRESHOLDS, 0, this);
    final List<String> told = new ArrayList<>();
    long head;
    long wanted;

    private final List<Subscription> subscriptions = new ArrayList<>();
    private long now;

    /** A subscription that lags from the present head on. */
    Subscription live(String name, Duration hold) {
        return replay(name, hold, head);
    }

    Subscription replay(String name, Duration hold, long from) {
        var subscription = new Subscription(name, new Hold(hold, head - from), from);
        subscriptions.add(subscription);
        return subscription;
    }

    Limits update() {
        return policy.update(now, head, wanted, subscriptions);
    }

    /** Appends as much as events of this pressure may. */
    Limits fill(int pressure) {
        while (head < update().at(pressure)) {
            head = policy.limits().at(pressure);
        }
        return policy.limits();
    }

    /** Lets time pass, with an update whenever one is due. */
    Limits pass(Duration time) {
        long end = now + time.toNanos();
        while (policy.limits().isPaused() && policy.dueNanos() < end) {
            now = policy.dueNanos();
            update();
        }
        now = end;
        return update();
    }

    /** Lets time pass in which the hub does not run at all. */
    Limits suspend(Duration time) {
        now += time.toNanos();
        return update();
    }

    @Override
    public void onLongWait(Subscription subscription) {
        told.add(subscription.name + " waited for");
    }

    @Override
    public void onExpired(Subscription subscription, boolean overfull) {
        told.add(subscription.name + (overfull ? " expired overfull" : " expired"));
    }

    static final class Subscription implements Lagging {
        long unreceived;
        long unhandled = NOTHING;

        private final String name;
        private final Hold hold;

        Subscription(String name, Hold hold, long unreceived) {
            this.name = name;
            this.hold = hold;
            this.unreceived = unreceived;
        }

        @Override
        public Hold hold() {
            return hold;
        }

        @Override
        public long unreceivedFrom() {
            return unreceived;
        }

        @Override
        public long unhandledFrom() {
            return unhandled;
        }
    }
}
