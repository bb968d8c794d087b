package dev.sluice.core.hub.flow;

import java.util.Arrays;
import java.util.List;

/**
 * Decides how far publishers may run ahead of the subscriptions that hold, and when a hold has expired.
 *
 * <p>Each subscription stops floods at some lag, and stops events of each higher pressure one step later. Its own
 * pressure is one more than that of the events it stops, and its consumer's output has that pressure at whichever hub it
 * goes to. So the fullest hub of a ring can always pass events on to the next, and only floods, which stop first, add to
 * what the ring holds.
 *
 * <p>A store that reaches further back than the log adds the difference to every lag that is allowed, and a subscription
 * then stops floods only when the store is about to drop its events.
 *
 * @param <S> the subscriptions
 */
public final class FlowPolicy<S extends Lagging> {
    private static final int TOP = Thresholds.MAX_PRESSURE;

    private final Thresholds thresholds;
    private final Listener<S> listener;
    private Limits limits;
    private long lastNanos;
    private long dueNanos;
    private long expiredHolds;
    private long neededFrom;

    /** How much further back than the log a store reaches. */
    private long slack;

    /** Makes the policy for a log whose head is at this position. */
    public FlowPolicy(Thresholds thresholds, long head, Listener<S> listener) {
        this.thresholds = thresholds;
        this.listener = listener;
        this.limits = new Limits(unheld(head), head, 0, false);
    }

    /** The outcome of the last update. */
    public Limits limits() {
        return limits;
    }

    /** During a pause, the time by which the next update must come. */
    public long dueNanos() {
        return dueNanos;
    }

    /** The position from which holding subscriptions need events, whether in the log or in a store. */
    public long neededFrom() {
        return neededFrom;
    }

    /** Is told how many bytes of events a store holds when it is full. It counts from the next update. */
    public void setStoreReach(long bytes) {
        slack = Math.max(0, bytes - thresholds.logSize());
    }

    /** How many holds have expired. */
    public long expiredHolds() {
        return expiredHolds;
    }

    /** Whether floods are waiting for this subscription. */
    public boolean isWaitingFor(S subscription, long head, long nowNanos) {
        return subscription.hold().counts(nowNanos) && limitOf(subscription, 0) <= head;
    }

    /**
     * Sets the limits anew, and each subscription's pressure.
     *
     * @param wanted the position up to which a waiting event needs room, or zero
     * @param subscriptions all that need part of the log
     */
    public Limits update(long nowNanos, long head, long wanted, List<S> subscriptions) {
        boolean wasSuspended = nowNanos - dueNanos >= Thresholds.SUSPENSION.toNanos();
        long pausedNanos = limits.isPaused() && !wasSuspended ? nowNanos - lastNanos : 0;
        lastNanos = nowNanos;

        long[] byPressure = unheld(head);
        neededFrom = head;
        for (int i = 0; i < subscriptions.size(); i++) {
            S subscription = subscriptions.get(i);
            if (charge(subscription, nowNanos, pausedNanos, head)) {
                neededFrom = Math.min(neededFrom, heldFrom(subscription));
                for (int pressure = 0; pressure <= TOP; pressure++) {
                    byPressure[pressure] = Math.min(byPressure[pressure], limitOf(subscription, pressure));
                }
            }
        }

        long heldFrom = Math.min(head, neededFrom + slack);
        // A large event that a replay leaves no room for is waiting too, although the head is below the limit.
        long demand = wanted > heldFrom + thresholds.usable() ? Math.max(head, wanted - thresholds.largeEvent()) : head;
        boolean paused = demand >= byPressure[0];
        long advance = paused && limits.isPaused() ? Math.max(0, byPressure[0] - limits.at(0)) : 0;
        limits = new Limits(byPressure, heldFrom, limits.trickle() + advance / Thresholds.TRICKLE_RATIO, paused);
        runClocks(nowNanos, demand, subscriptions);
        return limits;
    }

    /** Charges the subscription for the time paused, and says whether it still holds. */
    private boolean charge(S subscription, long nowNanos, long pausedNanos, long head) {
        Hold hold = subscription.hold();
        long position = heldFrom(subscription);
        if (head - subscription.unreceivedFrom() < thresholds.stride() && head - position < thresholds.stride()) {
            hold.initialLag = 0;
        }
        if (position == Lagging.NOTHING || !hold.counts(nowNanos)) {
            return false;
        }
        hold.charge(pausedNanos, position, Math.min(position + thresholds.stride(), head));
        if (hold.leftNanos() <= 0) {
            boolean overfull = hold.initialLag == 0 && liveLimit(subscription, TOP - 1) <= head;
            expiredHolds++;
            hold.expire(nowNanos);
            listener.onExpired(subscription, overfull);
            return false;
        }
        if (hold.nanosUntilLongWait() <= 0 && limitOf(subscription, 0) <= head) {
            hold.setBehind(true);
            listener.onLongWait(subscription);
        }
        return true;
    }

    /**
     * During a pause the clocks of all lagging subscriptions run together, so that their holds do not add up. That of a
     * consumer which publishes runs only while its output is let in, since otherwise the pause may be what stops it.
     */
    private void runClocks(long nowNanos, long head, List<S> subscriptions) {
        int lowestLetIn = 1;
        while (lowestLetIn < TOP && limits.at(lowestLetIn) <= head) {
            lowestLetIn++;
        }
        long soonest = Thresholds.DURABLE_HOLD.toNanos();
        for (int i = 0; i < subscriptions.size(); i++) {
            S subscription = subscriptions.get(i);
            Hold hold = subscription.hold();
            long room = hold.counts(nowNanos) ? limitOf(subscription, 0) - head : Long.MAX_VALUE;
            boolean lagging = room <= thresholds.liveLag() - thresholds.reportLag();
            hold.pressure = lagging && (limits.isPaused() || hold.pressure > 0) ? pressureOf(subscription, head) : 0;
            boolean running = lagging && limits.isPaused() && (!hold.republishes || hold.pressure >= lowestLetIn);
            hold.setRunning(running);
            if (running) {
                soonest = Math.min(soonest, hold.leftNanos());
                soonest = room > 0 ? soonest : Math.min(soonest, hold.nanosUntilLongWait());
            }
        }
        dueNanos = nowNanos + Math.max(0, soonest);
    }

    /** Pressure rises half a step early, so that subscriptions which lag about alike have the same. */
    private int pressureOf(S subscription, long head) {
        long halfStep = (limitOf(subscription, 1) - limitOf(subscription, 0)) / 2;
        int pressure = 0;
        while (pressure < TOP && limitOf(subscription, pressure) <= head + halfStep) {
            pressure++;
        }
        return pressure;
    }

    /** The position at which one subscription stops events of this pressure. */
    private long limitOf(S subscription, int pressure) {
        Hold hold = subscription.hold();
        long position = heldFrom(subscription);
        if (position == Lagging.NOTHING) {
            return Lagging.NOTHING;
        }
        long nearOverrun = nearOverrun(position, hold.initialLag, pressure);
        return hold.initialLag > 0 ? nearOverrun : Math.min(nearOverrun, liveLimit(subscription, pressure));
    }

    private long liveLimit(S subscription, int pressure) {
        long position = subscription.unreceivedFrom();
        if (position == Lagging.NOTHING) {
            return position;
        }
        return slack > 0 ? nearOverrun(position, 0, pressure) : position + (pressure + 1) * thresholds.liveLag();
    }

    private long nearOverrun(long position, long initialLag, int pressure) {
        long lag = thresholds.replayLag(initialLag - slack);
        return position + slack + lag + pressure * thresholds.replayStep(lag);
    }

    private long heldFrom(S subscription) {
        long unreceived = subscription.unreceivedFrom();
        return subscription.hold().isDurable() ? Math.min(unreceived, subscription.unhandledFrom()) : unreceived;
    }

    /** The events after the head may match any subscription, so they count as one that lags from there. */
    private long[] unheld(long head) {
        long[] byPressure = new long[TOP + 1];
        Arrays.setAll(byPressure, pressure -> head + (pressure + 1) * thresholds.liveLag());
        return byPressure;
    }

    /**
     * Is told what an operator or a client should know.
     *
     * @param <S> the subscriptions
     */
    public interface Listener<S> {
        /** Publishers have waited {@link Thresholds#LONG_WAIT} for a subscription, and go on waiting. */
        void onLongWait(S subscription);

        /**
         * A subscription has used up its hold.
         *
         * @param overfull whether it lagged by more than anything but transit could have made it
         */
        void onExpired(S subscription, boolean overfull);
    }
}
