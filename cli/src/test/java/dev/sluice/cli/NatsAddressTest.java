package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.contract.nats.NatsServer;
import dev.sluice.contract.nats.NeedsNatsServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a real NATS server. */
@NeedsNatsServer
class NatsAddressTest {
    private NatsServer server;
    private String address;

    @BeforeEach
    void start(@TempDir Path directory) {
        server = NatsServer.started(directory, "");
        address = server.address() + "?stream=fleet&connectTimeout=30s";
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void tailShowsWhatSendSentAndResumesAtItsCursor() throws Exception {
        Run tail = Run.start("tail", address, "job/*", "--count", "2").listening();
        Run.start("send", address, "job/1", "{\"n\": 1}").exits(0);
        String status = Run.start("status", address).exits(0).out.text();
        Run.start("send", address, "job/2").exits(0);

        assertThat(tail.exits(0).tags()).containsExactly("job/1", "job/2");
        assertThat(status).contains("stream=fleet", "1 event", "\"job/*\"").doesNotContain("CUT OFF", "sndbuf");
        JsonNode first = tail.json().get(0);
        assertThat(first.at("/data/n").asInt()).isEqualTo(1);
        assertThat(Run.start("tail", address, "--from", first.get("cursor").asText(), "--count", "1")
                        .exits(0)
                        .tags())
                .containsExactly("job/2");
    }

    @Test
    void gatherCollects() throws Exception {
        try (Bus agent = Bus.connect(address)) {
            agent.subscribe("run", job -> agent.publish("ret/web01", job.payload()));

            Run gather = Run.start("gather", address, "run", "--replies=ret/{name}", "--agents=web01", "--timeout=1m");

            assertThat(gather.exits(0).tags()).containsExactly("ret/web01");
        }
    }

    @Test
    void requestPrintsTheReply() throws Exception {
        try (Bus agent = Bus.connect(address)) {
            agent.serve("echo", Event::payload);

            Run request = Run.start("request", address, "echo", "{\"n\": 21}", "--timeout=1m");

            assertThat(request.exits(0).json().get(0).at("/data/n").asInt()).isEqualTo(21);
        }
    }

    @Test
    void aBridgeFeedsAGroupThatTheStatusShows(@TempDir Path directory) throws Exception {
        String local = "unix:" + directory;
        try (Hub hub = Hub.bind(local);
                Run bridge = Run.start("bridge", local, address, "job/*", "--name", "web01")) {
            bridge.listening();
            Run member = Run.start("tail", address, "job/*", "--group", "workers", "--count", "1")
                    .listening();

            Run.start("send", hub.addresses().get(0), "job/1").exits(0);

            assertThat(member.exits(0).tags()).containsExactly("job/1");
        }
        assertThat(Run.start("status", address).exits(0).out.text()).contains("\"workers\" on \"job/*\"");
        Run.start("delete-group", address, "workers").exits(0);
    }

    @Test
    void hubSaysThatTheServerIsNatsOwn() throws Exception {
        assertThat(Run.start("hub", address).exits(1).err.text()).contains("NATS's own", "nats-server");
    }
}
