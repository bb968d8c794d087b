package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.core.hub.LogTap;
import dev.sluice.core.wire.Cursor;
import dev.sluice.syntax.Glob;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Holds one subscription to its promise: each matching event once and in order, or a gap of the right size in its place. */
final class Follower {
    static final Duration FOR_EVER = Duration.ofDays(1);

    /** A store of this size never drops an event in a simulation. */
    static final long BOTTOMLESS = 256 << 20;

    final SubscribeOptions options;
    final ConsumerState thread = ConsumerState.ofPoller();
    Inbox inbox;
    final boolean republishes;

    private final World world;
    private final SimHub hub;
    private final List<Glob> patterns;
    private long asleepUntil;

    /** The place after the last delivery; after a gap of unknown size, only a lower bound. */
    private Cursor place;

    private boolean exact = true;

    /** Whether a hold has kept its events since before its cursor, as its predecessor's has for a crashed consumer. */
    private boolean kept;

    @SuppressWarnings("FutureReturnValueIgnored") // A subscription that never goes live is never complete.
    Follower(World world, SimHub hub, Bus bus, SubscribeOptions options) {
        this.world = world;
        this.hub = hub;
        this.options = options;
        this.republishes = world.chance(3);
        this.patterns = options.patterns().stream().map(Glob::compile).toList();
        bus.inboxAsync(options).thenAccept(live -> {
            inbox = live;
            place = hub.placeOf(options.cursor().orElse(live.cursor()));
        });
    }

    /** The same consumer in the process that takes a crashed one's place. */
    Follower successor(Bus bus) {
        boolean resumes = inbox != null && !inbox.cursor().isEmpty();
        var successor = new Follower(world, hub, bus, resumes ? options.after(inbox.cursor()) : options);
        successor.kept = resumes && exact && holdsForEver();
        return successor;
    }

    boolean consume() {
        if (world.chance(300)) {
            asleepUntil = world.now + 4L * world.skewed(1_000_000_000);
        }
        return world.now >= asleepUntil && poll(world.skewed(200));
    }

    boolean poll(int most) {
        for (int taken = 0; taken < most; taken++) {
            Delivery delivery = inbox == null ? null : SimSession.as(thread, () -> inbox.poll(Duration.ZERO));
            if (delivery instanceof Event event) {
                onEvent(event);
            } else if (delivery instanceof Gap gap) {
                onGap(gap);
            } else {
                return taken > 0;
            }
        }
        return true;
    }

    boolean isComplete() {
        if (place == null) {
            return false;
        }
        Cursor now = hub.placeOf(inbox.cursor());
        return now.epoch() == hub.logEpoch()
                && (!exact || place.epoch() == hub.logEpoch())
                && next(exact ? place : now) == null;
    }

    private void onEvent(Event event) {
        Cursor at = hub.placeOf(event.cursor());
        if (exact) {
            assertThat(at.epoch()).as("no new hub without a gap").isEqualTo(place.epoch());
        } else {
            assertThat(at.epoch() > place.epoch() || at.position() > place.position())
                    .as("%s comes after %s", at, place)
                    .isTrue();
            place = new Cursor(at.epoch(), at.position() - 1);
        }
        assertThat(new LogTap.Entry(event.tag(), LogTap.hash(event.payload().toByteArray()), at.position()))
                .isEqualTo(next(place));
        place = at;
        exact = true;
    }

    private void onGap(Gap gap) {
        if (hub.store != null) {
            assertThat(gap.cause()).as("a restart loses nothing").isNotIn(Gap.Cause.HUB_RESTARTED, Gap.Cause.OTHER_HUB);
            if (gap.cause() == Gap.Cause.UNREADABLE) {
                assertThat(hub.store.hadFault).as("%s has a reason", gap).isTrue();
                exact = false;
                return;
            }
            assertThat(hub.config.store().orElseThrow().size())
                    .as("the size of a store that caused %s", gap)
                    .isLessThan(BOTTOMLESS);
        }
        if (gap.lost().isEmpty()) {
            onGapOfUnknownSize(gap);
            return;
        }
        assertThat(options.hold()).as("%s despite the hold", gap).isNotEqualTo(Optional.of(FOR_EVER));
        assertThat(gap.lost().getAsLong()).isPositive();
        for (long left = gap.lost().getAsLong(); exact && left > 0; left--) {
            LogTap.Entry lost = next(place);
            assertThat(lost).as("%s counts only events that exist", gap).isNotNull();
            place = new Cursor(place.epoch(), lost.end());
        }
    }

    private void onGapOfUnknownSize(Gap gap) {
        if (gap.cause() != Gap.Cause.CURSOR_TOO_OLD) {
            assertThat(hub.restarted).as("%s has a reason", gap).isTrue();
            if (exact && gap.cause() == Gap.Cause.HUB_RESTARTED && !hub.crashed && !world.hadCut) {
                assertThat(next(place))
                        .as("what a hub that closed left undelivered")
                        .isNull();
            }
            exact = false;
            return;
        }
        // Holds end with their hub, so a store can drop events before a subscription is back.
        boolean lostItsHold = hub.store != null && hub.restarted;
        boolean mayBeOvertaken =
                lostItsHold || (!holdsForEver() && (options.isFromStart() || hub.restarted || hub.rulesReplaced));
        assertThat(options.cursor().isPresent() || mayBeOvertaken)
                .as("%s has a reason", gap)
                .isTrue();
        // A quiet subscription's cursor can be older than the log although its hold has kept every event of its own.
        exact &= kept && !lostItsHold;
    }

    private boolean holdsForEver() {
        return options.hold().equals(Optional.of(FOR_EVER));
    }

    private LogTap.Entry next(Cursor after) {
        List<LogTap.Entry> log = hub.logs.get(after.epoch());
        int found = Collections.binarySearch(
                log, new LogTap.Entry("", 0, after.position()), Comparator.comparingLong(LogTap.Entry::end));
        for (int i = found >= 0 ? found + 1 : -found - 1; i < log.size(); i++) {
            LogTap.Entry entry = log.get(i);
            if (patterns.stream().anyMatch(pattern -> pattern.matches(entry.tag()))) {
                return entry;
            }
        }
        return null;
    }
}
