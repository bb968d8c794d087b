package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.nats.NatsCluster;
import dev.sluice.contract.nats.NeedsNatsServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@NeedsNatsServer
@Tag("long")
@Timeout(300)
class NatsDemoTest {
    @Test
    void theDemosFleetRunsWithItsMasterOnACluster(@TempDir Path directory) throws Exception {
        try (var cluster = new NatsCluster(directory)) {
            cluster.startAll();
            cluster.awaitHealthy();
            String master = cluster.address() + "?stream=demo&replicas=3";

            try (Run demo = Run.child(new ProcessBuilder(Run.command("demo", "--master", master)))) {
                assertThat(demo.exits(0).out.text())
                        .contains("restarted agent1's bridges", "restarted worker")
                        .contains("of 600 results, 600 arrived, 0 arrived twice, and 0 were lost");
            }
        }
    }
}
