package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FleetTest extends OnABus {
    private final Deque<AutoCloseable> agents = new ArrayDeque<>();

    @AfterEach
    void stopAgents() throws Exception {
        for (AutoCloseable part : agents) {
            part.close();
        }
    }

    @Test
    void theMasterHearsOfAJobThatWorksOneThatFailsAndOneThatCannotStart() throws IOException {
        Path file = Files.writeString(directory.resolve("motd"), "hello");
        start("web1", Child.javaCommand(Job.class));
        start("web2", List.of("sh", "-c", "exit 3"));
        start("web3", List.of(directory.resolve("absent").toString()));

        Map<String, String> report = Master.measure(bus, 42, file.toString(), List.of("web1", "web2", "web3"), HANG);

        assertThat(report).containsEntry("web1", "5 bytes").containsEntry("web2", "the job exited with 3");
        assertThat(report.get("web3")).startsWith("the job did not start");
    }

    @Test
    void theMasterNamesASilentAgent() {
        assertThat(Master.measure(bus, 42, "motd", List.of("web1"), Duration.ofSeconds(3)))
                .isEqualTo(Map.of("web1", "no answer"));
    }

    @Test
    void aJobCarriesItsTraceInAHeader() {
        Inbox jobs = bus.inbox("job/*/run");

        bus.publish("job/42/run", Payload.of(Map.of("id", 42)), Map.of("trace", "4bf9"));

        assertThat(((Event) jobs.poll(HANG)).headers()).containsEntry("trace", "4bf9");
    }

    private void start(String name, List<String> command) {
        String ownAddress = "unix:" + directory.resolve(name);
        agents.push(Hub.bind(ownAddress + "?store=" + directory.resolve(name + "-store")));
        Bus own = Bus.connect(ownAddress);
        Bus master = Bus.connect(address + "?lazy=true");
        agents.push(own);
        agents.push(master);
        var agent = new Agent(master, own, ownAddress, name, command);
        agents.push(agent.returnResults());
        agents.push(agent.takeJobs().join());
    }
}
