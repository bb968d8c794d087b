package dev.sluice.compatibility.wire;

import static dev.sluice.compatibility.wire.Events.SMALL;
import static dev.sluice.compatibility.wire.Events.expect;
import static dev.sluice.compatibility.wire.Events.large;
import static dev.sluice.compatibility.wire.Events.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.compatibility.wire.Stage.Step;
import dev.sluice.contract.Await;
import java.time.Instant;
import java.util.concurrent.Future;

/** The scenarios of the pull side. */
final class Publishing {
    private Publishing() {}

    static void smallEvents(Stage stage) {
        try (Bus alice = stage.connect("alice");
                Bus bob = stage.connect("bob")) {
            Inbox inbox = bob.inbox("*");
            Await.result(alice.publishWithReceipt("job/1", SMALL));
            Event first = expect(inbox, "job/1");
            assertThat(first.payload()).isEqualTo(SMALL);
            assertThat(first.sender().proof()).isEqualTo(Sender.Proof.OS_USER);
            assertThat(first.sender().identity()).isNotEmpty();
            assertThat(first.sender().claimedName()).isEqualTo("alice");
            assertThat(first.time()).isAfter(Instant.parse("2025-01-01T00:00:00Z"));

            publish(alice, "job/2", "job/3", "job/größe 4", "job/5");
            expect(inbox, "job/2", "job/3", "job/größe 4", "job/5");
        }
    }

    static void largeEvents(Stage stage) {
        Payload large = large(200_000);
        try (Bus alice = stage.connect("alice")) {
            Inbox inbox = alice.inbox("*");
            alice.publish("before", SMALL);
            alice.publish("large", large);
            publish(alice, "after");
            assertThat(expect(inbox, "before", "large").payload()).isEqualTo(large);
            expect(inbox, "after");
        }
    }

    static void refusals(Stage stage) {
        try (Bus alice = stage.connect("alice")) {
            Inbox inbox = alice.inbox("*");
            alice.publish("job/1", SMALL);
            expectFailure(Reason.DENIED, () -> Await.result(alice.publishWithReceipt("secret", SMALL)));
            publish(alice, "job/2");
            expect(inbox, "job/1", "job/2");
            expectFailure(Reason.DENIED, alice::status);
            expectFailure(Reason.DENIED, () -> alice.inbox("secret"));
            expectFailure(Reason.TOO_LARGE, () -> alice.publish("job/3", large(2 << 20)));
        }
    }

    /** The hub accepts one event and refuses another, and a cut takes both answers. */
    static void sendingAgain(Stage stage) throws Exception {
        try (Bus alice = stage.connect("alice");
                Bus bob = stage.connect("bob")) {
            Inbox inbox = bob.inbox("*");
            publish(alice, "job/1");
            stage.step(Step.MUTE, "alice");
            Future<Void> refused = alice.publishWithReceipt("secret", SMALL);
            Future<Void> accepted = alice.publishWithReceipt("job/2", SMALL);
            expect(inbox, "job/1", "job/2");
            stage.step(Step.CUT, "alice");
            stage.step(Step.MEND, "alice");
            expectFailure(Reason.DENIED, () -> Await.result(refused));
            Await.result(accepted);
            publish(alice, "job/3");
            expect(inbox, "job/3");
            // Subscribing waits for the other connection, so that the goodbye does not race its handshake.
            alice.inbox("job/quiet");
        }
    }

    private static void expectFailure(Reason reason, Runnable action) {
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(action::run)
                .extracting(SluiceException::reason)
                .isEqualTo(reason);
    }
}
