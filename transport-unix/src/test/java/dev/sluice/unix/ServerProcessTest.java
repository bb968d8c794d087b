package dev.sluice.unix;

import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numberOf;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.PresenceRecorder;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Requests and presence with a peer in a process of its own. */
class ServerProcessTest implements UnixUnderTest {
    @Test
    void aKilledServerIsANamedErrorAndACutAndItsRequestRunsNowhereElse(Rig rig) {
        rig.hub();
        Bus master = rig.bus("name=master");
        var watch = new PresenceRecorder();
        master.watchPresence(watch);
        Child server = start(rig);
        var reply = master.requestAsync("hang", numbered(0), Duration.ofHours(1));
        server.expect("running");
        var runs = new AtomicInteger();
        master.serve("hang", request -> numbered(runs.incrementAndGet()));

        server.close();

        assertThat(Expect.failure(Reason.OUTCOME_UNKNOWN, () -> Await.result(reply)))
                .hasMessageContainingAll("web1", "left before it had replied");
        assertThat(List.of(watch.next(), watch.next(), watch.next()))
                .containsExactly("snapshot master", "join web1", "CUT web1");
        assertThat(numberOf(master.request("hang", numbered(1), PATIENCE))).isEqualTo(1);
    }

    @Test
    void aPayloadThatIsTooLargeForAClientsHeapFailsOnlyItsOwnRequest(Rig rig) throws IOException {
        int huge = 30 << 20;
        rig.hub("logSize=128MiB", "maxEventSize=32MiB");
        Bus bus = rig.bus();
        bus.serve("size", request -> Payload.wrap(new byte[(int) numberOf(request)]));
        Child small = start(rig, "-Xmx24m");

        assertThat(Expect.failure(Reason.LIMIT, () -> bus.request("echo", Payload.wrap(new byte[huge]), PATIENCE)))
                .hasMessageContainingAll("heap has no room", "was not run");
        small.tell("" + huge);
        assertThat(small.line()).startsWith("LIMIT").contains("heap has no room", "has run");

        assertThat(numberOf(bus.request("echo", numbered(7), PATIENCE))).isEqualTo(7);
        small.tell("100000");
        small.expect("100000");
    }

    private static Child start(Rig rig, String... flags) {
        String address = rig.address() + "?name=web1&connectTimeout=30s";
        Child server = Child.start(rig, Child.java(List.of(flags), ServerProgram.class, address));
        server.expect("serving");
        return server;
    }
}
