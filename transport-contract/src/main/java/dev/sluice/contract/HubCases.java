package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Hub;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.Status;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Binding a hub, its settings, and closing it. */
interface HubCases {
    @Test
    default void aSecondHubIsRefusedAndTheFirstCarriesOn(Rig rig) {
        Hub hub = rig.hub();

        Expect.failure(Reason.CANNOT_BIND, rig::hub);

        assertThat(hub.addresses()).hasSize(1);
        Floods.send(rig.connect(hub.addresses().get(0), rig.clientOptions()), "a", 1, 40);
        assertThat(hub.status().traffic().events()).isEqualTo(1);
    }

    @Test
    default void anUnknownSettingIsNamedAndBindsNothing(Rig rig) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.hub("logSzie=1MiB"))
                .withMessageContainingAll("logSzie", "logSize");
        rig.hub();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.connect(rig.address() + "?hodl=1s", rig.clientOptions()))
                .withMessageContainingAll("hodl", "hold");
    }

    @Test
    default void aBadValueIsNamedWithItsSetting(Rig rig) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bus("lazy=true", "hold=soon"))
                .withMessageContainingAll("hold", "soon");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.hub("logSize=1MiB", "maxEventSize=512KiB"))
                .withMessageContainingAll("logSize", "maxEventSize");
    }

    @Test
    default void oneAddressWithSettingsServesHubAndClient(Rig rig) {
        String address = rig.address() + "?logSize=8MiB&name=web01";
        rig.bind(address, rig.hubOptions("logSize=16MiB"));

        Status status = rig.connect(address, rig.clientOptions()).status();

        assertThat(status.log().size()).isEqualTo(8 << 20);
        assertThat(status.clients())
                .extracting(client -> client.sender().claimedName())
                .containsExactly("web01");
    }

    @Test
    default void aHubsListenerHearsOfItsClose(Rig rig) {
        var heard = new CompletableFuture<State>();

        rig.bind(rig.address(), rig.hubOptions().withListener((state, cause) -> heard.complete(state)))
                .close();

        assertThat(Await.result(heard)).isEqualTo(State.CLOSED);
    }

    @Test
    default void closingAHubDeliversItsLog(Rig rig) {
        Hub hub = rig.hub("closeTimeout=1h");
        Gate gate = rig.gate();
        var received = new Recorder(event -> gate.pass());
        rig.bus("hold=1h", "window=64KiB").subscribe("*", received);
        Floods.flood(rig.bus(), "a");

        Blocked closing = Blocked.in(rig, hub::close);
        gate.open();

        Await.result(closing.outcome());
        Expect.inOrder(received.awaitEvents(Floods.EVENTS), Floods.EVENTS);
    }

    @Test
    default void aStuckSubscriberDoesNotKeepAHubFromClosing(Rig rig) {
        Hub hub = rig.hub("closeTimeout=50ms");
        rig.bus("hold=1h", "window=64KiB").inbox("*");
        Floods.flood(rig.bus(), "a");

        Await.result(rig.run(hub::close));

        hub.close();
        Expect.failure(Reason.CLOSED, hub::status);
        assertThat(rig.hub().status().traffic().events()).isZero();
    }
}
