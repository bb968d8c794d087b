package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.flow.FlowPolicy;
import dev.sluice.core.hub.flow.Hold;
import dev.sluice.core.hub.flow.Lagging;
import dev.sluice.core.hub.flow.Limits;
import dev.sluice.core.hub.flow.Thresholds;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.AppendLimit;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gives the flow policy its inputs, and carries out what it decides: limits, pressures, eviction and log lines. */
final class Pacing implements FlowPolicy.Listener<Follower> {
    private final Loop loop;
    private final EventLog log;
    private final History history;
    private final Router router;
    private final Scheduler scheduler;
    private final IngestProxy ingest;
    private final RateLimitedLog notices;
    private final Thresholds thresholds;
    private final FlowPolicy<Follower> policy;
    private final AppendLimit appendLimit;
    private final Alarm due;
    private final Alarm rested;

    /** The subscriptions that may need part of the log. */
    private final List<Follower> tracked = new ArrayList<>();

    /** The clients that are under pressure, or have a claim or a throttle. */
    private final Set<ClientFlow> active = new LinkedHashSet<>();

    private long updatedAt;
    private boolean updateDue;
    private long alarmNanos;
    private long restEnds;

    Pacing(
            Loop loop,
            EventLog log,
            History history,
            Router router,
            Scheduler scheduler,
            IngestProxy ingest,
            RateLimitedLog notices) {
        this.loop = loop;
        this.log = log;
        this.history = history;
        this.router = router;
        this.scheduler = scheduler;
        this.ingest = ingest;
        this.notices = notices;
        this.thresholds = new Thresholds(log.capacity());
        this.policy = new FlowPolicy<>(thresholds, log.head(), this);
        this.appendLimit = new AppendLimit(policy.limits());
        this.due = new Alarm(loop, scheduler::wake);
        this.rested = new Alarm(loop, scheduler::wake);
        this.updatedAt = log.head();
        this.restEnds = loop.nanoTime();
    }

    Thresholds thresholds() {
        return thresholds;
    }

    AppendLimit appendLimit() {
        return appendLimit;
    }

    boolean isPaused() {
        return policy.limits().isPaused();
    }

    long expiredHolds() {
        return policy.expiredHolds();
    }

    boolean isWaitingFor(Follower subscription) {
        return policy.isWaitingFor(subscription, router.routed(), loop.nanoTime());
    }

    /** Is told that a subscription needs part of the log. */
    void track(Follower subscription) {
        if (!subscription.tracked) {
            subscription.tracked = true;
            tracked.add(subscription);
        }
    }

    /** Is told that a client has made a claim, or echoed a throttle. */
    void activate(ClientFlow client) {
        active.add(client);
        scheduler.wake();
    }

    void onProgress(Follower subscription) {
        if (subscription.unhandledFrom() != Lagging.NOTHING) {
            track(subscription);
        }
        if (router.routed() - subscription.unreceivedFrom() < thresholds.stride()
                && !isWaitingFor(subscription)
                && subscription.hold().setBehind(false)) {
            notices.info("The " + subscription.label() + " has caught up");
        }
        scheduler.wake();
    }

    /** Asks for an update in the next pass, even if the log has not grown. */
    void updateSoon() {
        updateDue = true;
    }

    /** Sets the limits anew and evicts, if anything can depend on that. */
    void update() {
        long routed = router.routed();
        if (!needsUpdate(routed - updatedAt)) {
            return;
        }
        updatedAt = routed;
        updateDue = false;
        tracked.removeIf(Pacing::untrackIfDone);
        restEnds = loop.nanoTime() + Thresholds.restNanos(tracked.size());
        rested.cancel();
        Limits before = policy.limits();
        long wanted = appendLimit.wanted();
        policy.setStoreReach(history.storeReach());
        Limits limits = policy.update(loop.nanoTime(), routed, wanted, tracked);
        appendLimit.set(limits);
        history.keepFrom(policy.neededFrom());
        if ((evict(limits.heldFrom(), wanted) || limits.eases(before)) && appendLimit.isWaiting()) {
            ingest.onLimitsEased();
        }
        if (history.refresh()) {
            tellOfLoss();
        }
        tellClients(limits);
        setAlarm(limits);
    }

    @Override
    public void onLongWait(Follower subscription) {
        notices.warn("The " + subscription.label() + " has fallen behind: publishers have waited "
                + Deadline.spell(Thresholds.LONG_WAIT) + " for it, and will for its hold of "
                + Deadline.spell(subscription.hold().length()));
    }

    @Override
    public void onExpired(Follower subscription, boolean overfull) {
        Hold hold = subscription.hold();
        notices.warn("The " + subscription.label() + " has fallen behind: it did not advance " + thresholds.stride()
                + " bytes within its hold of " + Deadline.spell(hold.length())
                + ". Publishers no longer wait for it, so it may lose events");
        if (overfull && hold.republishes()) {
            subscription.onOverfull();
        }
    }

    /** An update that can wait for the end of the loop's rest is put off until then. */
    private boolean needsUpdate(long growth) {
        if (updateDue || history.isStale() || growth >= thresholds.longestUpdateInterval()) {
            return true;
        }
        if (!appendLimit.isWaiting() && !isPaused() && active.isEmpty() && growth < thresholds.updateInterval()) {
            return false;
        }
        long rest = restEnds - loop.nanoTime();
        if (rest > 0) {
            rested.ensure(rest);
        }
        return rest <= 0;
    }

    private static boolean untrackIfDone(Follower subscription) {
        subscription.tracked =
                subscription.unreceivedFrom() != Lagging.NOTHING || subscription.unhandledFrom() != Lagging.NOTHING;
        if (!subscription.tracked) {
            subscription.hold().onCaughtUp();
        }
        return !subscription.tracked;
    }

    private void tellClients(Limits limits) {
        for (int i = 0; i < tracked.size(); i++) {
            Follower subscription = tracked.get(i);
            subscription.probe();
            if (subscription.hold().pressure() > 0) {
                subscription.forEachClient(client -> {
                    client.onPressure(subscription.hold());
                    active.add(client);
                });
            }
        }
        if (!active.isEmpty()) {
            active.removeIf(client -> !client.update(limits, router.routed(), ingest));
        }
    }

    private void setAlarm(Limits limits) {
        if (!limits.isPaused() || policy.dueNanos() - alarmNanos < 0) {
            due.cancel();
        }
        if (limits.isPaused() && !due.isSet()) {
            alarmNanos = policy.dueNanos();
            due.ensure(alarmNanos - loop.nanoTime());
        }
    }

    /** Drops whole blocks, to keep some room free and to make what is wanted, and says whether it dropped any. */
    private boolean evict(long heldFrom, long wanted) {
        long forHeadroom = log.blockOf(Math.max(0, router.routed() + thresholds.headroom() - log.capacity()));
        long forWanted = wanted > log.capacity() ? log.blockOf(wanted - log.capacity() - 1) + 1 : 0;
        long block = Math.min(log.blockOf(heldFrom), Math.max(forHeadroom, forWanted));
        if (block <= log.blockOf(log.tail())) {
            return false;
        }
        long tail = log.startOfBlock(block);
        tracked.forEach(subscription -> subscription.beforeEviction(tail));
        log.evictTo(tail);
        return true;
    }

    private void tellOfLoss() {
        for (int i = 0; i < tracked.size(); i++) {
            Follower subscription = tracked.get(i);
            if (subscription.afterLoss() && subscription.hold().setBehind(true)) {
                notices.warn("The " + subscription.label()
                        + " has fallen behind the whole log and is losing events; speed it up, or give it a hold");
            }
        }
    }
}
