package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What the hub says about itself. */
interface StatusCases {
    @Test
    default void statusCountsTrafficAndNamesClients(Rig rig) {
        Hub hub = rig.hub("logSize=8MiB");
        Bus asking = rig.bus("name=asking");
        Floods.send(rig.bus("name=sending"), "a", 10, 100);

        Status status = asking.status();

        assertThat(status.addresses()).isEqualTo(hub.addresses());
        assertThat(status.maxEventSize()).isEqualTo(1 << 20);
        assertThat(status.traffic().events()).isEqualTo(10);
        assertThat(status.traffic().bytes()).isEqualTo(1000);
        assertThat(status.traffic().paused()).isFalse();
        assertThat(status.log().size()).isEqualTo(8 << 20);
        assertThat(status.log().used()).isBetween(1000L, 8L << 20);
        assertThat(status.clients())
                .map(client -> client.sender().claimedName() + (client.self() ? " (self)" : ""))
                .containsExactlyInAnyOrder("asking (self)", "sending");
    }

    @Test
    default void statusCountsASubscriptionsBacklog(Rig rig) {
        Hub hub = rig.hub();
        Inbox inbox = rig.bus("hold=1h").inbox(SubscribeOptions.of("a", "b/*"));
        Bus publisher = rig.bus();

        Floods.send(publisher, "a", 5, 40);
        Floods.send(publisher, "other", 7, 40);

        Await.until("the backlog is 5", () -> Floods.feeds(hub).get(0).backlog() == 5);
        assertThat(Floods.feeds(hub)).singleElement().satisfies(feed -> {
            assertThat(feed.patterns()).containsExactly("a", "b/*");
            assertThat(feed.hold()).hasHours(1);
            assertThat(feed.lost()).isZero();
        });
        assertThat(Tally.lostOf(inbox, 5)).isZero();
        assertThat(inbox.poll(Duration.ZERO)).isNull();
        Await.until("the backlog is gone", () -> Floods.feeds(hub).get(0).backlog() == 0);
    }

    @Test
    default void aPausedHubAnswersAndNamesTheSubscriptionThatHoldsIt(Rig rig) {
        Hub hub = Floods.smallHub(rig);
        Bus bus = rig.bus("hold=1h");
        Inbox stuck = bus.inbox("flood");
        bus.inbox("quiet");
        Future<?> flood = rig.run(() -> Floods.flood(bus, "flood"));
        Floods.awaitPause(hub);

        Await.until("the status names the holder alone", () -> bus.status().clients().get(0).subscriptions().stream()
                .allMatch(feed -> feed.holding() == feed.patterns().contains("flood")));

        assertThat(Tally.lostOf(stuck, Floods.EVENTS)).isZero();
        Await.result(flood);
        Await.until("the pause ends", () -> !bus.status().traffic().paused());
    }
}
