package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Counters;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A bus tells its state and its counts without asking the hub. */
interface CounterCases {
    @Test
    default void theStateFollowsTheConnectionAndOnlyAReturnCountsAsAReconnect(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        assertThat(bus.supports(Capability.COUNTERS)).isTrue();
        assertThat(bus.state()).isEqualTo(State.DISCONNECTED);

        Hub first = rig.hub();
        Await.until("the bus connects", () -> bus.state() == State.CONNECTED);
        assertThat(bus.counters().reconnects()).isZero();

        first.close();
        Await.until("the bus notices the cut", () -> bus.state() == State.DISCONNECTED);
        rig.hub();
        Await.until("the bus connects again", () -> bus.state() == State.CONNECTED);
        assertThat(bus.counters().reconnects()).isEqualTo(1);

        bus.close();
        assertThat(bus.state()).isEqualTo(State.CLOSED);
    }

    @Test
    default void eachEventIsCountedAsQueuedAndThenByItsOutcome(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        bus.publish("a", Payloads.numbered(0));
        bus.publish("a", Payloads.sized(1, 100_000));
        bus.publish("a", Payloads.numbered(2));
        assertThat(bus.counters()).isEqualTo(new Counters(3, 0, 0, 0, 0, 0, 0, List.of()));

        rig.hub("maxEventSize=64KiB");
        Expect.failure(Reason.TOO_LARGE, bus::flush);
        bus.close();

        assertThat(bus.counters()).isEqualTo(new Counters(0, 2, 1, 0, 0, 0, 0, List.of()));
    }

    @Test
    default void eachSubscriptionHasItsOwnBacklog(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox busy = bus.inbox("a");
        bus.inbox("b");
        Floods.send(bus, "a", 5, 100);
        Await.until(
                "all five arrive", () -> bus.counters().subscriptions().get(0).backlog() == 5);

        Await.event(busy);

        assertThat(bus.counters().subscriptions())
                .containsExactly(
                        new Counters.OfSubscription(List.of("a"), 4, 0, 0),
                        new Counters.OfSubscription(List.of("b"), 0, 0, 0));
    }

    @Test
    default void lossesAreThoseOfTheGapsAndOutlastTheirSubscription(Rig rig) {
        Floods.smallHub(rig);
        Bus bus = rig.bus("hold=0", "window=64KiB");
        Inbox inbox = bus.inbox("*");
        Floods.flood(rig.bus(), "a");

        long lost = 0;
        for (long received = 0; received + lost < Floods.EVENTS; ) {
            if (Await.delivery(inbox) instanceof Gap gap) {
                lost += gap.lost().orElseThrow();
            } else {
                received++;
            }
        }
        Counters.OfSubscription own = bus.counters().subscriptions().get(0);
        inbox.close();

        assertThat(own.lost()).isPositive().isEqualTo(lost);
        assertThat(own.gaps()).isPositive();
        assertThat(bus.counters()).isEqualTo(new Counters(0, 0, 0, 0, 0, own.gaps(), lost, List.of()));
    }
}
