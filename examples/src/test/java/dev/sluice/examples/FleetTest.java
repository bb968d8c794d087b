package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FleetTest extends OnABus {
    @Test
    void theMasterHearsOfAJobThatWorksOneThatFailsAndOneThatCannotStart() throws IOException {
        Path file = Files.writeString(directory.resolve("motd"), "hello");
        new Agent(bus, address, "web1", Child.javaCommand(Job.class)).start();
        new Agent(bus, address, "web2", List.of("sh", "-c", "exit 3")).start();
        new Agent(bus, address, "web3", List.of(directory.resolve("absent").toString())).start();

        Map<String, String> report = Master.measure(bus, 42, file.toString(), List.of("web1", "web2", "web3"), HANG);

        assertThat(report).containsEntry("web1", "5 bytes").containsEntry("web2", "the job exited with 3");
        assertThat(report.get("web3")).startsWith("the job did not start");
    }

    @Test
    void theMasterNamesASilentAgent() {
        assertThat(Master.measure(bus, 42, "motd", List.of("web1"), Duration.ofSeconds(3)))
                .isEqualTo(Map.of("web1", "no answer"));
    }
}
