package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Connecting, now or later, and the listener. */
interface ConnectionCases {
    @Test
    default void connectingFailsWhenNoHubIsThere(Rig rig) {
        Expect.failure(Reason.UNREACHABLE, rig::bus);
    }

    @Test
    default void aLazyClientsSubscriptionsGoLiveWhenTheHubAppears(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        var received = new Recorder();
        CompletableFuture<Subscription> subscription = bus.subscribeAsync(SubscribeOptions.of("a"), received);
        CompletableFuture<Inbox> cancelled = bus.inboxAsync(SubscribeOptions.of("cancelled"));
        CompletableFuture<Inbox> inbox = bus.inboxAsync(SubscribeOptions.of("*"));
        assertThat(subscription).isNotDone();
        assertThat(cancelled.cancel(false)).isTrue();

        Hub hub = rig.hub();
        Await.result(subscription);
        Inbox live = Await.result(inbox);
        rig.bus().publish("a", Payloads.numbered(0));

        Expect.inOrder(received.awaitEvents(1), 1);
        assertThat(Await.event(live).tag()).isEqualTo("a");
        assertThat(Floods.feeds(hub)).flatMap(Status.Feed::patterns).containsExactlyInAnyOrder("a", "*");
    }

    @Test
    default void aSubscribeThatTimesOutLeavesNothingBehind(Rig rig) {
        Bus bus = rig.bus("lazy=true", "connectTimeout=200ms");

        assertThat(assertThrows(SluiceException.class, () -> bus.inbox("late")).reason())
                .isIn(Reason.TIMEOUT, Reason.UNREACHABLE);

        Hub hub = rig.hub();
        Await.result(bus.inboxAsync(SubscribeOptions.of("kept")));
        assertThat(Floods.feeds(hub)).flatMap(Status.Feed::patterns).containsExactly("kept");
    }

    @Test
    default void theListenerAndAGapTellThatTheHubWasReplaced(Rig rig) {
        List<State> states = new CopyOnWriteArrayList<>();
        List<State> withCause = new CopyOnWriteArrayList<>();
        Hub first = rig.hub();
        Bus bus = rig.connect(rig.address(), rig.clientOptions().withListener((state, cause) -> {
            if (cause != null) {
                withCause.add(state);
            }
            states.add(state);
        }));
        Inbox inbox = bus.inbox("*");

        first.close();
        Await.until("the listener hears of the cut", () -> states.contains(State.DISCONNECTED));
        rig.hub();
        Floods.send(rig.bus(), "new", 1, 40);

        assertThat(Await.delivery(inbox)).isEqualTo(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()));
        assertThat(Await.event(inbox).tag()).isEqualTo("new");
        Floods.send(bus, "own", 1, 40);
        bus.close();
        Await.until("the listener hears of the close", () -> states.contains(State.CLOSED));
        assertThat(states).containsExactly(State.CONNECTED, State.DISCONNECTED, State.CONNECTED, State.CLOSED);
        assertThat(withCause).containsExactly(State.DISCONNECTED);
    }
}
