package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Payloads;
import io.nats.client.Connection;
import io.nats.client.Message;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Requests where NATS's subjects and clients come into it. */
class RequestTest extends WithServer {
    @Test
    void aPatternThatIsNoFilterGetsWhatItMatchesAndNothingElse() {
        server.start("");
        rig.bus().serve("disk/web*", request -> Payloads.numbered(1));
        rig.bus().serve("*/db?", request -> Payloads.numbered(2));
        Bus bus = rig.bus();

        assertThat(ask(bus, "disk/web 1.>")).isEqualTo(1);
        assertThat(ask(bus, "disk/db1")).isEqualTo(2);
        Expect.failure(Reason.NO_SERVER, () -> ask(bus, "disk/mail"));
    }

    @Test
    void plainClientsCanAskAndAnswer() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        bus.serve("ours", request -> Payloads.numbered(Payloads.numberOf(request) + 1));
        Connection plain = plainClient();
        plain.createDispatcher(request ->
                        plain.publish(request.getReplyTo(), Payloads.numbered(7).toByteArray()))
                .subscribe("_SLUICE.sluice.request.any.theirs", "sluice");

        Message reply = plain.request(
                "_SLUICE.sluice.request.any.ours", Payloads.numbered(1).toByteArray(), Await.PATIENCE);

        assertThat(reply.getData()).isEqualTo(Payloads.numbered(2).toByteArray());
        assertThat(ask(bus, "theirs")).isEqualTo(7);
    }

    @Test
    void deniedRequestsAndServersAreNamed() {
        String secret = "{deny: \"_SLUICE.sluice.request.*.secret\"}";
        server.start(permissions("publish: " + secret + ", subscribe: " + secret));
        Bus bus = rig.bus();

        assertThat(Expect.failure(Reason.DENIED, () -> ask(bus, "secret"))).hasMessageContaining("publish permissions");
        assertThat(Expect.failure(Reason.DENIED, () -> bus.serve("secret", Event::payload)))
                .hasMessageContaining("subscribe permissions");
    }

    @Test
    void presenceIsRefusedByName() {
        server.start("");
        Bus bus = rig.bus();

        assertThat(bus.supports(Capability.PRESENCE)).isFalse();
        assertThat(Expect.failure(Reason.UNSUPPORTED, bus::present)).hasMessageContaining("presence");
    }

    @Test
    @Tag("long")
    void aSilentServerIsAnErrorButASlowOneIsNot() throws Exception {
        server.start("");
        Gate gate = rig.gate();
        rig.bus().serve("slow", request -> {
            gate.pass();
            return request.payload();
        });
        Connection silent = plainClient();
        silent.subscribe("_SLUICE.sluice.request.any.silent");
        silent.flush(Await.PATIENCE);
        Bus bus = rig.bus();
        var slow = bus.requestAsync("slow", Payloads.numbered(3), Duration.ofHours(1));
        gate.awaitArrival();

        assertThat(Expect.failure(Reason.OUTCOME_UNKNOWN, () -> ask(bus, "silent")))
                .hasMessageContaining("fallen silent");

        gate.open();
        assertThat(Payloads.numberOf(Await.result(slow))).isEqualTo(3);
    }

    private static long ask(Bus bus, String tag) {
        return Payloads.numberOf(bus.request(tag, Payloads.numbered(0), Await.PATIENCE));
    }
}
