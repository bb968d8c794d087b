package dev.sluice.salt;

import static dev.sluice.salt.Deliveries.CUT;
import static dev.sluice.salt.Deliveries.GUARD;
import static dev.sluice.salt.Deliveries.nextEvent;
import static dev.sluice.salt.Frames.event;
import static dev.sluice.salt.Frames.hex;
import static dev.sluice.salt.Framing.BARE;
import static dev.sluice.salt.Framing.PREFIXED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.StateListener.State;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ListeningTest extends WithMockSalt {
    private final LinkedBlockingQueue<State> states = new LinkedBlockingQueue<>();

    @Test
    void eachSubscriptionGetsWhatMatchesItOnce() throws IOException {
        try (Bus bus = connect("")) {
            Inbox jobs = bus.inbox(SubscribeOptions.of("salt/job/*", "*/ret/web0?"));
            Inbox all = bus.inbox("*");
            salt.send(event(BARE, "minion_start"), event(BARE, "salt/job/1/ret/web01"), event(BARE, "salt/job/2/new"));

            assertThat(nextEvent(jobs).tag()).isEqualTo("salt/job/1/ret/web01");
            assertThat(nextEvent(jobs).tag()).isEqualTo("salt/job/2/new");
            Event first = nextEvent(all);
            assertThat(first.tag()).isEqualTo("minion_start");
            assertThat(first.time()).isBetween(Instant.now().minus(Duration.ofMinutes(10)), Instant.now());
            assertThat(first.sender().proof()).isEqualTo(Sender.Proof.NONE);
            assertThat(first.cursor() + all.cursor()).isEmpty();
        }
    }

    @Test
    void followsAChangeOfFramingAcrossRestartsWithAGapForEach() throws Exception {
        try (Bus bus = connect("")) {
            Inbox inbox = bus.inbox("*");
            Framing framing = BARE;
            for (Framing next : new Framing[] {PREFIXED, BARE}) {
                salt.send(event(framing, "whole"), Arrays.copyOf(event(framing, "half"), 20));
                assertThat(nextEvent(inbox).tag()).isEqualTo("whole");
                assertThat(states.take()).isEqualTo(State.CONNECTED);
                salt.close();
                assertThat(states.take()).isEqualTo(State.DISCONNECTED);
                salt = MockSalt.master(directory);
                framing = next;

                assertThat(inbox.poll(GUARD)).isEqualTo(CUT);
            }
            salt.send(event(framing, "last"));
            assertThat(nextEvent(inbox).tag()).isEqualTo("last");
        }
    }

    @Test
    void aLazyClientWaitsForTheDirectoryAndStartsWithoutAGap() throws Exception {
        Path later = directory.resolve("later");
        try (Bus bus = Bus.connect("salt:" + later + "?lazy=true&io=" + io)) {
            var pending = bus.inboxAsync(SubscribeOptions.of("*"));
            try (MockSalt minion = MockSalt.unix(later, "minion_event_0123456789")) {
                Inbox inbox = pending.get();
                minion.send(event(BARE, "first"));

                assertThat(nextEvent(inbox).tag()).isEqualTo("first");
            }
        }
    }

    @Test
    void anUnreadableEventIsAGapOfOneForThoseItMayConcern() throws IOException {
        var one = new Gap(Gap.Cause.UNREADABLE, OptionalLong.of(1));
        try (Bus bus = connect("")) {
            Inbox same = bus.inbox("a*");
            Inbox other = bus.inbox("b");
            salt.send(BARE.frame("a/cut", Payload.wrap(hex("8101"))), event(BARE, "a"), event(BARE, "b"));
            salt.send(hex("80"), event(BARE, "b"));

            assertThat(same.poll(GUARD)).isEqualTo(one);
            assertThat(nextEvent(same).tag()).isEqualTo("a");
            assertThat(nextEvent(other).tag()).isEqualTo("b");
            assertThat(other.poll(GUARD)).isEqualTo(one);
            assertThat(nextEvent(other).tag()).isEqualTo("b");
        }
    }

    @Test
    void aStreamThatCannotBeFollowedIsCutAndStartedAnew() throws IOException {
        try (Bus bus = connect("")) {
            Inbox inbox = bus.inbox("*");
            salt.send(event(BARE, "before"), hex("c1"));
            assertThat(nextEvent(inbox).tag()).isEqualTo("before");
            assertThat(inbox.poll(GUARD)).isEqualTo(CUT);

            salt.cutSubscriber();
            salt.send(event(BARE, "after"));
            assertThat(nextEvent(inbox).tag()).isEqualTo("after");
        }
    }

    @Test
    void aParkedHandlerGetsACountedGapWhileTheSocketIsDrained() throws Exception {
        var release = new CountDownLatch(1);
        var seen = new LinkedBlockingQueue<Delivery>();
        int count = 1000;
        try (Bus bus = connect("&window=100KiB")) {
            bus.subscribe("load", new Handler() {
                @Override
                public void onEvent(Event event) throws InterruptedException {
                    release.await();
                    seen.add(event);
                }

                @Override
                public void onGap(Gap gap) {
                    seen.add(gap);
                }
            });
            Inbox other = bus.inbox("other");
            for (int i = 0; i < count; i++) {
                salt.send(BARE.frame("load", Payload.of(Map.of("n", i, "pad", new byte[10_100]))));
            }
            salt.send(event(BARE, "other"));
            nextEvent(other);
            release.countDown();

            for (long i = 0; i < 10; i++) {
                assertThat(((Event) seen.take()).data().getLong("n")).isEqualTo(i);
            }
            assertThat(seen.take()).isEqualTo(new Gap(Gap.Cause.OVERRUN, OptionalLong.of(count - 10)));
            salt.send(event(BARE, "load"));
            assertThat(seen.take()).isInstanceOf(Event.class);
        }
    }

    @Test
    void anEventLargerThanTheWindowArrivesAndSoDoesTheNext() throws IOException {
        try (Bus bus = connect("&window=64KiB")) {
            Inbox inbox = bus.inbox("*");
            Inbox end = bus.inbox("small");
            Payload large = Payload.of(Map.of("blob", new byte[5 << 20]));
            salt.send(PREFIXED.frame("large", large), event(PREFIXED, "small"));
            nextEvent(end);

            assertThat(nextEvent(inbox).payload()).isEqualTo(large);
            assertThat(nextEvent(inbox).tag()).isEqualTo("small");
            assertThat(inbox.poll(Duration.ZERO)).isNull();
        }
    }

    @Test
    void theIdPicksOneOfSeveralMinions() throws IOException {
        try (MockSalt other = MockSalt.unix(directory, "minion_event_0123456789");
                MockSalt web01 = MockSalt.unix(directory, "minion_event_1f94fe445b");
                Bus bus = connect("&id=web01")) {
            Inbox inbox = bus.inbox("*");
            web01.send(event(BARE, "mine"));

            assertThat(nextEvent(inbox).tag()).isEqualTo("mine");
        }
    }

    private Bus connect(String settings) {
        return Bus.connect(
                "salt:" + directory + "?io=" + io + settings,
                Options.defaults().withListener((state, cause) -> states.add(state)));
    }
}
