package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BridgeCommandTest extends HubFixture {
    @Test
    void itWaitsForItsTargetForwardsAndReportsWhatIsLost() throws Exception {
        String to = addressOf("target");
        publish("job/1", "other");
        bus.publish("job/large", Payload.of(Map.of("x", new byte[70_000])));
        publish("job/2");

        try (Run bridge = Run.start("bridge", address, to, "job/*", "--name", "up", "--prefix", "web1/");
                Hub target = Hub.bind(to + "?maxEventSize=64KiB")) {
            bridge.err.await("listening on " + address);
            Run tail = Run.start("tail", to, "--from", "start", "--count", "2").exits(0);

            assertThat(tail.tags()).containsExactly("web1/job/1", "", "web1/job/2");
            assertThat(tail.json().get(0).at("/headers/origin").asText()).isEqualTo("user:" + USER);
            assertThat(tail.json().get(1).at("/gap/cause").asText()).isEqualToIgnoringCase("bridged");
            assertThat(bridge.signal().exits(0).err.text()).contains("forwarded 2 events, and lost 1");
        }
    }

    @Test
    void aBridgeWhoseNameIsClaimedFails() throws Exception {
        String to = addressOf("target");
        try (Hub target = Hub.bind(to);
                Bus reader = Bus.connect(to);
                Run first =
                        Run.start("bridge", address, to, "*", "--name", "up").listening();
                Run second =
                        Run.start("bridge", address, to, "*", "--name", "up").listening()) {
            Inbox inbox = reader.inbox(SubscribeOptions.of("*"));
            publish("1");

            assertThat(first.exits(1).err.text()).contains("another bridge has claimed the name \"up\"");
            publish("2");
            assertThat(next(inbox).tag()).isEqualTo("1");
            assertThat(next(inbox).tag()).isEqualTo("2");
            second.signal().exits(0);
        }
    }

    @Test
    void saltIsRefusedAsATargetByName() throws Exception {
        Run run = Run.start("bridge", address, "salt:" + directory, "*", "--name", "up");

        assertThat(run.exits(1).err.text()).contains("does not support bridges");
    }

    @Test
    void itNeedsANameAndAPattern() throws Exception {
        assertThat(Run.start("bridge", address, address, "*").exits(2).err.text())
                .contains("--name");
        assertThat(Run.start("bridge", address, address, "--name", "up")
                        .exits(2)
                        .err
                        .text())
                .contains("PATTERN");
        assertThat(Run.start("bridge", address, address, "*", "--name", "")
                        .exits(2)
                        .err
                        .text())
                .contains("1 to 128 bytes");
    }
}
