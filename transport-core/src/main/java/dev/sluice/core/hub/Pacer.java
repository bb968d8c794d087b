package dev.sluice.core.hub;

import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.RateLimitedLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Decides how far publishers may run ahead of the slowest subscription that still holds them, and when one has used up
 * its hold. It belongs to the writer loop.
 */
final class Pacer {
    /** A timer this late means that the hub itself stood still, which is no subscriber's fault. */
    private static final long SUSPENDED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final int TRICKLE_SHARE = 8;

    /** A long hold must not stop a bus in silence, so this much of it is worth a line. */
    private static final Duration NOTEWORTHY_WAIT = Duration.ofSeconds(5);

    /** With this much unconfirmed, a feed is asked for a report, and counts as lagging during a pause. */
    final long probeLag;

    private final long stride;
    private final long pauseLag;
    private final Router router;
    private final Gate gate;
    private final RateLimitedLog notices;
    private final Alarm expiry;
    private final List<Feed> tracked = new ArrayList<>();
    private Set<Subscriber> throttled = new LinkedHashSet<>();
    private Set<Subscriber> nextThrottled = new LinkedHashSet<>();

    private boolean paused;
    private long lastNanos;
    private long dueNanos;
    private long expiredHolds;
    private long heldFloor;
    private long oldestFloor;

    Pacer(Router router, Loop loop, Gate gate, long logSize, RateLimitedLog notices) {
        this.router = router;
        this.gate = gate;
        this.notices = notices;
        this.probeLag = logSize / 64;
        this.stride = logSize / 16;
        this.pauseLag = logSize / 8;
        this.expiry = new Alarm(loop, router::wake);
        gate.limit = pauseLag;
    }

    boolean isPaused() {
        return paused;
    }

    long expiredHolds() {
        return expiredHolds;
    }

    /** As of the last update, the log must keep what follows this. */
    long heldFloor() {
        return heldFloor;
    }

    /** As of the last update, no feed needs anything before this. */
    long oldestFloor() {
        return oldestFloor;
    }

    boolean isWaitingFor(Feed feed) {
        return feed.isUnconfirmed()
                && feed.hold.counts(router.loop.nanoTime())
                && router.routed() - feed.floor() >= pauseLag;
    }

    /** Is told that a feed which had confirmed everything has a new event. */
    void track(Feed feed) {
        feed.hold.reset();
        if (!feed.tracked) {
            feed.tracked = true;
            tracked.add(feed);
        }
    }

    void onProgress(Feed feed, long lag) {
        if (feed.hold.behind && lag < stride) {
            feed.hold.behind = false;
            notices.info("The " + feed.label() + " has caught up");
        }
        router.wake();
    }

    void onLoss(Feed feed) {
        if (!feed.hold.behind) {
            feed.hold.behind = true;
            notices.warn("The " + feed.label() + " has fallen behind the whole log and is losing events;"
                    + " speed it up, or give it a hold");
        }
    }

    void onReplaced(Feed old, Feed successor) {
        notices.info("The " + old.label() + " was cut off, and "
                + successor.owner.visitor().label() + " has taken its place");
    }

    /** Lets a client's events past a pause, or no longer. */
    void exempt(Subscriber subscriber, boolean on) {
        if (!on) {
            gate.exempt.remove(subscriber.visitor().key());
        } else if (gate.exempt.add(subscriber.visitor().key())) {
            router.wakeReader.run();
        }
    }

    /** Sets the gate anew, and says whether that may let a waiting publisher in. */
    boolean update() {
        assert router.loop.inLoop();
        long now = router.loop.nanoTime();
        long pausedNanos = paused && now - dueNanos < SUSPENDED_NANOS ? now - lastNanos : 0;
        long previousFloor = heldFloor;
        lastNanos = now;
        chargeHolds(now, pausedNanos);

        boolean eased = heldFloor + pauseLag > gate.limit;
        gate.limit = heldFloor + pauseLag;
        boolean wasPaused = paused;
        paused = router.routed() - heldFloor >= pauseLag;
        if (!paused) {
            gate.trickle.set(0);
        } else if (wasPaused && heldFloor > previousFloor && gate.trickle.get() < probeLag) {
            gate.trickle.addAndGet(Math.min(probeLag, (heldFloor - previousFloor) / TRICKLE_SHARE));
        }
        runClocks(now);
        updateThrottles();
        return eased;
    }

    private void chargeHolds(long now, long pausedNanos) {
        long routed = router.routed();
        heldFloor = routed;
        oldestFloor = routed;
        int kept = 0;
        for (int i = 0; i < tracked.size(); i++) {
            Feed feed = tracked.get(i);
            feed.tracked = !feed.closed && feed.isUnconfirmed();
            if (!feed.tracked) {
                continue;
            }
            tracked.set(kept++, feed);
            long floor = feed.floor();
            oldestFloor = Math.min(oldestFloor, floor);
            if (feed.hold.counts(now)) {
                if (charge(feed, pausedNanos) > 0) {
                    heldFloor = Math.min(heldFloor, floor);
                    tellOfLongWait(feed);
                } else {
                    cutLoose(feed, now);
                }
            }
            if (feed.wantsProbe()) {
                feed.owner.enqueue(feed);
            }
        }
        while (tracked.size() > kept) {
            tracked.remove(tracked.size() - 1);
        }
    }

    private long charge(Feed feed, long pausedNanos) {
        return feed.hold.charge(pausedNanos, feed.floor(), Math.min(feed.floor() + stride, router.routed()));
    }

    /**
     * During a pause all lagging feeds' clocks run together, so that holds do not add up. A republisher's runs only while
     * its client is exempt, since otherwise the pause itself may be what stops it.
     */
    private void runClocks(long now) {
        long soonest = Long.MAX_VALUE;
        for (int i = 0; paused && i < tracked.size(); i++) {
            Feed feed = tracked.get(i);
            boolean lagging = feed.hold.counts(now)
                    && router.routed() - feed.floor() >= (feed.hold.republishes ? stride : probeLag);
            feed.hold.run(lagging);
            if (lagging) {
                soonest = Math.min(soonest, Math.min(charge(feed, 0), nanosUntilNoteworthy(feed)));
                if (feed.hold.republishes) {
                    nextThrottled.add(feed.owner);
                }
            }
        }
        if (!paused) {
            expiry.cancel();
        } else {
            if (now + soonest - dueNanos < 0) {
                expiry.cancel();
            }
            dueNanos = now + soonest;
            expiry.ensure(soonest);
        }
    }

    private void updateThrottles() {
        if (throttled.isEmpty() && nextThrottled.isEmpty()) {
            return;
        }
        for (Subscriber subscriber : throttled) {
            if (!nextThrottled.contains(subscriber)) {

                subscriber.throttle(false);
            }
        }
        for (Subscriber subscriber : nextThrottled) {
            if (!throttled.contains(subscriber)) {
                subscriber.throttle(true);
            }
        }
        Set<Subscriber> spare = throttled;
        throttled = nextThrottled;
        nextThrottled = spare;
        spare.clear();
    }

    private long nanosUntilNoteworthy(Feed feed) {
        return (feed.hold.behind || !isWaitingFor(feed))
                ? Long.MAX_VALUE
                : NOTEWORTHY_WAIT.toNanos() - feed.hold.waitedNanos();
    }

    private void tellOfLongWait(Feed feed) {
        if (nanosUntilNoteworthy(feed) <= 0) {
            feed.hold.behind = true;
            notices.warn("The " + feed.label() + " has fallen behind: publishers have waited "
                    + Deadline.spell(NOTEWORTHY_WAIT) + " for it, and will for its hold of "
                    + Deadline.spell(feed.hold.length));
        }
    }

    private void cutLoose(Feed feed, long now) {
        expiredHolds++;
        feed.hold.cut(now);
        notices.warn("The " + feed.label() + " has fallen behind: it did not advance " + stride
                + " bytes within its hold of " + Deadline.spell(feed.hold.length)
                + ". Publishers no longer wait for it, so it may lose events");
        // Nothing but a client's own exempt output can carry the head this far from a feed that holds.
        if (feed.hold.republishes && router.routed() - feed.floor() >= 5 * pauseLag) {
            feed.owner.send(new Message.Brief(Wire.JAMMED, feed.id));
        }
    }
}
