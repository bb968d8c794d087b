package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.SluiceException.Reason.NO_SERVER;
import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Rig;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Requests under rules. The master may publish and subscribe to anything. */
class RequestRulesTest implements OverTls {
    @Test
    void aWideServerGetsOnlyWhatItMayServeAndBothSidesAreVerified(Rig rig) {
        hubWith(rig, Rule.serve("cert:web*", "disk/{name}"));
        var requester = new CompletableFuture<Sender>();
        agent(rig, "web1").serve("*", request -> {
            requester.complete(request.sender());
            return request.payload();
        });
        Bus master = agent(rig, "master");

        Event reply = master.request("disk/web1", numbered(0), PATIENCE);

        assertThat(List.of(Await.result(requester), reply.sender()))
                .allMatch(sender -> sender.proof() == Sender.Proof.CERTIFICATE)
                .map(Sender::identity)
                .containsExactly("master", "web1");
        Expect.failure(NO_SERVER, () -> master.request("disk/web2", numbered(0), PATIENCE));
    }

    @Test
    void servingAndRequestingEachNeedTheirOwnRule(Rig rig) {
        hubWith(rig, Rule.serve("cert:web1", "disk"));
        Bus master = agent(rig, "master");
        Bus web1 = agent(rig, "web1");
        web1.serve("disk", Event::payload);

        assertThat(Expect.failure(DENIED, () -> master.serve("disk", Event::payload)))
                .hasMessageContaining("\"cert:master\" to serve \"disk\"");
        assertThat(Expect.failure(DENIED, () -> web1.request("disk", numbered(0), PATIENCE)))
                .hasMessageContaining("\"cert:web1\" to publish \"disk\"");
        // The refusal must not tell whether a server is there.
        Expect.failure(DENIED, () -> web1.request("nobody", numbered(0), PATIENCE));
    }

    @Test
    void aServerThatLosesItsRightCannotAnswerUntilItHasItAgain(Rig rig) {
        Rule requests = Rule.publish("cert:master", "*");
        Rule serves = Rule.serve("cert:web1", "disk");
        Hub hub = hubWith(rig, serves);
        Gate gate = rig.gate();
        agent(rig, "web1").serve("disk", request -> {
            gate.pass();
            return request.payload();
        });
        Bus master = agent(rig, "master");
        var running = master.requestAsync("disk", numbered(0), PATIENCE);
        gate.awaitArrival();

        hub.replaceRules(List.of(requests));

        assertThat(Expect.failure(DENIED, () -> Await.result(running))).hasMessageContaining("may have run");
        Expect.failure(NO_SERVER, () -> master.request("disk", numbered(1), PATIENCE));
        gate.open();
        hub.replaceRules(List.of(requests, serves));
        assertThat(master.request("disk", numbered(2), PATIENCE).payload()).isEqualTo(numbered(2));
    }
}
