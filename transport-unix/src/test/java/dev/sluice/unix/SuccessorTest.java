package dev.sluice.unix;

import static dev.sluice.unix.AuditorProgram.AUDIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A consumer with a hold of an hour is killed, and comes back as another process. */
class SuccessorTest implements UnixUnderTest {
    private static final int EVENTS = 300;

    @ParameterizedTest
    @ValueSource(strings = {"", "?name=auditor"})
    void theBusWaitsForAKilledConsumerUntilItsSuccessorSubscribes(String settings, Rig rig) {
        Hub hub = rig.hub("logSize=256KiB");
        String address = rig.address() + settings;
        Child first = Child.start(rig, AuditorProgram.class, address);
        String cursor = first.line();
        first.close();
        Await.until("the hub notices the cut", () -> orphans(hub).size() == 1);
        Bus publisher = rig.bus();
        for (int number = 0; number < EVENTS; number++) {
            publisher.publish("audit", Payloads.sized(number, 2_000));
        }
        Await.until(
                "publishers wait",
                () -> orphans(hub).get(0).subscriptions().get(0).holding());

        Bus successor = rig.connect(address, rig.clientOptions());
        rig.bus("name=another").inbox(AUDIT).close();
        successor
                .inbox(SubscribeOptions.of("other").withHold(Duration.ofHours(1)))
                .close();
        successor.inbox("audit").close();
        assertThat(orphans(hub)).as("after subscriptions of another kind").hasSize(1);
        Inbox inbox = successor.inbox(AUDIT.after(cursor));

        assertThat(orphans(hub)).isEmpty();
        for (int number = 0; number < EVENTS; number++) {
            assertThat(Payloads.numberOf(Await.event(inbox))).isEqualTo(number);
        }
        publisher.flush();
    }

    @Test
    void aNamedSuccessorMayComeBeforeTheHubNoticesTheDeath(Rig rig) {
        Hub hub = rig.hub();
        Child first = Child.start(rig, AuditorProgram.class, rig.address() + "?name=auditor");
        rig.bus("name=auditor").inbox(AUDIT.after(first.line()));
        assertThat(hub.status().clients()).hasSize(2);

        first.close();

        Await.until("only the successor is left", () -> hub.status().clients().size() == 1);
        assertThat(hub.status().clients().get(0).pid()).isNotEqualTo(OptionalLong.of(first.pid()));
    }

    @Test
    void aSiblingWithADefaultNameThatWasThereAlreadyTakesNothingOver(Rig rig) {
        Hub hub = rig.hub();
        Child first = Child.start(rig, AuditorProgram.class, rig.address());
        rig.bus().inbox(AUDIT.after(first.line()));

        first.close();

        Await.until("the dead consumer is kept", () -> orphans(hub).size() == 1);
    }

    private static List<Status.Client> orphans(Hub hub) {
        return hub.status().clients().stream()
                .filter(client -> client.connections().isEmpty()
                        && !client.subscriptions().isEmpty())
                .toList();
    }
}
