package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import io.nats.client.Connection;
import io.nats.client.JetStreamManagement;
import io.nats.client.Subscription;
import io.nats.client.api.StreamConfiguration;
import org.junit.jupiter.api.Test;

/** Each refusal names its cause and its remedy. */
class RefusalTest extends WithServer {
    @Test
    void aServerWithoutJetStream() {
        server.startPlain("");

        assertThat(Expect.failure(Reason.UNSUPPORTED, rig::bus)).hasMessageContainingAll("no JetStream", "--jetstream");
    }

    @Test
    void anAccountWithoutJetStream() {
        server.start("accounts { A { users: [{user: a, password: a}] } }\nno_auth_user: a");

        assertThat(Expect.failure(Reason.UNSUPPORTED, rig::bus)).hasMessageContainingAll("no JetStream", "account");
    }

    @Test
    void aDeniedSubjectFailsItsEventOrSubscriptionAlone() {
        server.start(permissions(
                "publish: {deny: [\"sluice.secret.>\", \"$JS.API.CONSUMER.CREATE.sluice.*.sluice.secret.>\"]}"));
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("open");

        var denied = bus.publishWithReceipt("secret/it's \"mine\"", Payloads.numbered(0));
        bus.publish("open", Payloads.numbered(1));

        assertThat(Expect.failure(Reason.DENIED, () -> Await.result(denied)))
                .hasMessageContainingAll("sluice.secret.it", "permissions");
        assertThat(Expect.failure(Reason.DENIED, () -> bus.inbox("secret/*")))
                .hasMessageContainingAll("secret/*", "permissions");
        assertThat(nextNumber(inbox)).isEqualTo(1);
    }

    @Test
    void aDeniedInbox() {
        server.start(permissions("subscribe: \"_web01.>\""));

        assertThat(Expect.failure(Reason.DENIED, rig::bus)).hasMessageContainingAll("_INBOX", "set inbox");
        Await.result(rig.bus("inbox=_web01").publishWithReceipt("a", Payloads.numbered(0)));
    }

    @Test
    void aLiveSubscriptionThatIsDeniedLaterFailsUnlessItRetries() {
        server.start("");
        Bus bus = rig.bus();
        Inbox failing = bus.inbox("a");
        Inbox retrying = bus.inbox(SubscribeOptions.of("a").retryWhenRefused());

        server.close();
        server.start(permissions("publish: {deny: \"$JS.API.CONSUMER.CREATE.>\"}"));
        Expect.failure(Reason.DENIED, () -> next(failing));
        publish(bus, "a", 0, 1, 40);
        server.close();
        server.start("");

        assertThat(nextNumber(retrying)).isZero();
    }

    @Test
    void aConflictingStreamIsNamedAndLeftAlone() throws Exception {
        server.start("");
        JetStreamManagement admin = admin();
        admin.addStream(
                StreamConfiguration.builder().name("orders").subjects("shop.>").build());
        rig.bus("storeSize=1MiB", "storeAge=1h");

        assertThat(Expect.failure(Reason.DENIED, () -> rig.bus("storeSize=2MiB", "storeAge=2h", "replicas=3")))
                .hasMessageContainingAll("1048576", "2097152", "1h", "2h", "replicas", "never changes");
        assertThat(Expect.failure(Reason.DENIED, () -> rig.bus("stream=orders")))
                .hasMessageContainingAll("shop.>", "orders.>");
        assertThat(Expect.failure(Reason.DENIED, () -> rig.bus("stream=shop")))
                .hasMessageContainingAll("overlap", "stream=");
        assertThat(rig.bus().status().log().size()).isEqualTo(1 << 20);
        assertThat(admin.getStreamInfo("sluice").getConfiguration().getMaxAge()).hasHours(1);
    }

    @Test
    void aStreamThatTheServerCannotMake() {
        server.start("");

        assertThat(Expect.failure(Reason.UNSUPPORTED, () -> rig.bus("replicas=3")))
                .hasMessageContaining("use a cluster");
        assertThat(Expect.failure(Reason.LIMIT, () -> rig.bus("storeSize=1000GiB")))
                .hasMessageContaining("max_file_store");
    }

    @Test
    void tooManyConsumers() throws Exception {
        server.start("");
        admin().addStream(StreamConfiguration.builder()
                .name("sluice")
                .subjects("sluice.>")
                .maxConsumers(1)
                .build());
        Bus bus = rig.bus();
        bus.inbox("a");

        assertThat(Expect.failure(Reason.LIMIT, () -> bus.inbox("b"))).hasMessageContaining("max_consumers");
    }

    @Test
    void anEventOverMaxPayload() {
        server.start("");
        Bus bus = rig.bus();

        assertThat(Expect.failure(Reason.TOO_LARGE, () -> bus.publish("a", Payloads.sized(0, 1 << 20))))
                .hasMessageContainingAll("1048576", "1032192", "max_payload", "raise");
    }

    @Test
    void anEventThatStaysUnconfirmedBeyondTheDuplicateWindowIsUnknownAndNotSentAgain() throws Exception {
        server.start("");
        Bus bus = rig.bus("storeAge=1s");
        JetStreamManagement admin = admin();
        StreamConfiguration usual = admin.getStreamInfo("sluice").getConfiguration();
        Connection witness = plainClient();
        Subscription copies = witness.subscribe("sluice.a");
        witness.flush(Await.PATIENCE);
        admin.updateStream(StreamConfiguration.builder(usual).noAck(true).build());

        var receipt = bus.publishWithReceipt("a", Payloads.numbered(0));

        assertThat(Expect.failure(Reason.OUTCOME_UNKNOWN, () -> Await.result(receipt)))
                .hasMessageContaining("duplicate window");
        admin.updateStream(usual);
        Await.result(bus.publishWithReceipt("b", Payloads.numbered(1)));
        witness.flush(Await.PATIENCE);
        assertThat(copies.getPendingMessageCount()).isOne();
    }
}
