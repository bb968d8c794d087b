package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class StatusCommandTest extends HubFixture {
    @Test
    void jsonAgreesWithJava() throws Exception {
        bus.inbox("job/*");
        publish("job/1", "job/2", "other");

        JsonNode json = Run.start("status", address, "--json").exits(0).json().get(0);

        Status status = hub.status();
        assertThat(json.fieldNames())
                .toIterable()
                .containsExactly(
                        "addresses",
                        "io",
                        "uptime",
                        "maxEventSize",
                        "traffic",
                        "log",
                        "clients",
                        "disconnects",
                        "groups");
        assertThat(json.get("io").asText()).isEqualTo(status.io());
        assertThat(json.at("/log/used").asLong()).isEqualTo(status.log().used());
        assertThat(json.at("/traffic/events").asLong()).isEqualTo(3);
        assertThat(json.findValue("backlog").asLong()).isEqualTo(2);
        assertThat(json.findValue("hold").asDouble()).isEqualTo(2.0);
    }

    @Test
    void aCheckFailsOnlyForAnEventOlderThanTheLimit() throws Exception {
        bus.inbox("job/*");
        publish("job/1");

        assertThat(Run.start("status", address, "--check", "--max-lag", "1h")
                        .exits(0)
                        .out
                        .text())
                .startsWith("ok");
        awaitStatus(status -> status.log().reach().toMillis() >= 2);
        assertThat(Run.start("status", address, "--check", "--max-lag", "0")
                        .exits(3)
                        .out
                        .text())
                .startsWith("lagging: \"job/*\" of user:" + USER + " (claims \"test\")");
        Run.start("status", addressOf("absent"), "--check").exits(1);
    }

    @Test
    void theLivenessProbeAsksOnlyWhetherTheHubAnswers() throws Exception {
        bus.inbox("job/*");
        publish("job/1");
        awaitStatus(status -> status.log().reach().toMillis() >= 2);
        Run.start("status", address, "--max-lag", "0").exits(3);

        assertThat(Run.start("status", address, "--alive").exits(0).out.text()).startsWith("ok");
        try (Hub strict = Hub.bind(addressOf("strict"), Options.defaults().withRule(Rule.publish("*", "a")))) {
            Run.start("status", addressOf("strict"), "--alive").exits(0);
        }
        Run.start("status", addressOf("strict"), "--alive").exits(1);
        Run.start("status", address, "--alive", "--check").exits(2);
    }

    @Test
    void answersWhilePublishersAreHeldAndNamesTheHolder() throws Exception {
        try (Bus publisher = Bus.connect(address);
                Inbox stuck = bus.inbox(SubscribeOptions.of("job/*").withHold(Duration.ofHours(1)))) {
            for (int i = 0; i < 6; i++) {
                publisher.publish("job/" + i, Map.of("bytes", new byte[1_000_000]));
            }
            // The first event fills the window, so the pause that follows the second one lasts.
            awaitStatus(status -> status.traffic().events() >= 2
                    && status.traffic().paused()
                    && status.log().reach().toMillis() >= 2);

            Run text = Run.start("status", address).exits(0);
            Run check = Run.start("status", address, "--json", "--max-lag", "0").exits(3);

            assertThat(text.out.text())
                    .contains("publishers PAUSED")
                    .containsPattern("\"job/\\*\": backlog .*, lost 0, hold 1h0m, HOLDING publishers");
            JsonNode json = check.json().get(0);
            assertThat(json.findValue("holding").asBoolean()).isTrue();
            assertThat(json.findValue("backlog").asLong())
                    .isEqualTo(json.at("/traffic/events").asLong())
                    .isLessThan(6);
            assertThat(check.err.lines()).singleElement().asString().startsWith("sluice: lagging: \"job/*\"");
        }
    }

    @Test
    void theTextShowsEveryFigureAndNoControlCharacter() {
        var socket = new Status.Socket("epoll", 8192, 1 << 20);
        var client = new Status.Client(
                new Sender(Sender.Proof.CERTIFICATE, "web1", "x\") user:root"),
                OptionalLong.of(7),
                false,
                List.of(new Status.Connection("pub", "10.0.0.1:5", socket, socket)),
                List.of(new Status.Feed(
                        List.of("a", "b"), Duration.ofHours(1), 3, Duration.ofSeconds(90), 4, true, false)));
        var status = new Status(
                List.of("unix:/a"),
                "epoll",
                Duration.ofHours(25),
                1 << 20,
                new Status.Traffic(5, 1536, 2.5, 100, true, 1),
                new Status.Log(64 << 20, 2048, Duration.ofMillis(1500)),
                List.of(client),
                List.of(new Status.Disconnect(Instant.EPOCH, "\033[2J", "garbage")));

        assertThat(String.join("\n", StatusText.lines(status))).isEqualTo("""
                hub      unix:/a
                         up 1d1h, epoll, events up to 1 MiB
                traffic  2.5 events/s, 100 B/s; in all 5 events, 1.5 KiB
                         publishers PAUSED, 1 expired hold
                log      2 KiB of 64 MiB used, reaching back 1.5s

                client   cert:web1 (claims "x\\") user:root"), pid 7
                  pub    10.0.0.1:5; sndbuf/rcvbuf: hub 8 KiB/1 MiB (epoll), client 8 KiB/1 MiB (epoll)
                  sub    "a" "b": backlog 3, oldest 1m30s, lost 4, hold 1h0m, HOLDING publishers

                recent disconnects
                  1970-01-01T00:00:00Z  \\u001b[2J: garbage""");
    }
}
