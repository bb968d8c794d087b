package com.example.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Payload;
import dev.sluice.StateListener.State;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The service on a real port, with a real hub. */
@Timeout(120)
class DashboardTest {
    static {
        System.setProperty("jdk.httpclient.allowRestrictedHeaders", "connection");
    }

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private String address;
    private Hub hub;
    private ConfigurableApplicationContext service;
    private Bus bus;

    @BeforeEach
    @Timeout(120)
    void start(@TempDir Path directory) {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
        address = "unix:" + directory.resolve("bus");
        hub = Hub.bind(address + "?logSize=4MiB");
        service = SpringApplication.run(
                Dashboard.class,
                "--acme.bus=" + address + "?queueSize=64KiB",
                "--server.port=0",
                "--spring.lifecycle.timeout-per-shutdown-phase=1h");
        bus = service.getBean(Bus.class);
        await().until(() -> bus.state() == State.CONNECTED);
    }

    @AfterEach
    @Timeout(120)
    void stop() {
        service.close();
        hub.close();
    }

    @Test
    void aPostedEventReachesABrowserWhichResumesAfterItsLastId() throws Exception {
        String id;
        try (BufferedReader stream = open(request("/events?pattern=job/*"))) {
            assertThat(post("job/1").statusCode()).isEqualTo(204);
            id = next(stream, "id:");
            assertThat(next(stream, "data:")).contains("\"tag\":\"job/1\"", "\"data\":{\"n\":1}");
        }
        await().until(() -> bus.counters().subscriptions().isEmpty());
        post("other");
        bus.publish("job/broken", Payload.wrap(new byte[] {1}));
        post("job/2");

        try (BufferedReader stream = open(request("/events?pattern=job/*").header("Last-Event-ID", id))) {
            assertThat(next(stream, "data:")).contains("UNREADABLE");
            assertThat(next(stream, "data:")).contains("job/2");
        }
        assertThat(post("").statusCode()).isEqualTo(400);
        assertThat(get("/actuator/prometheus").body()).contains("sluice_bus_published_total{outcome=\"accepted\"} 4.0");
        assertThat(get("/").body()).contains("EventSource");
    }

    @Test
    void aBrowserThatStopsReadingSlowsNobodyAndIsToldWhatItLost() throws Exception {
        int events = 5_000;
        try (BufferedReader stream = open(request("/events"));
                Bus publisher = Bus.connect(address + "?publishTimeout=1m")) {
            for (int i = 0; i < events; i++) {
                publisher.publish("a", Map.of("text", "x".repeat(10_000)));
            }
            publisher.flush();
            assertThat(hub.status().traffic().expiredHolds()).isZero();

            long lost = 0;
            long received = 0;
            while (received + lost < events) {
                var message = new ObjectMapper().readTree(next(stream, "data:"));
                lost += message.path("lost").asLong();
                received += message.has("tag") ? 1 : 0;
            }
            assertThat(received + lost).isEqualTo(events);
            assertThat(lost).as("what no buffer on the way could hold").isGreaterThan(events / 2);
        }
    }

    @Test
    void withoutItsHubItIsUnhealthyAndAFullQueueRefusesAtOnce() throws Exception {
        assertThat(get("/actuator/health/bus").statusCode()).isEqualTo(200);
        hub.close();
        await().until(() -> get("/actuator/health/bus").statusCode() == 503);
        while (bus.tryPublish("fill", Payload.of(Map.of()))) {}

        HttpResponse<String> refusal = post("a".repeat(100));

        assertThat(refusal.statusCode()).isEqualTo(503);
        assertThat(refusal.body()).contains("stayed full for 0s");
        hub = Hub.bind(address);
        await().until(() -> get("/actuator/health/bus").statusCode() == 200);
    }

    @Test
    void closingEndsTheStreamsAndThenFlushesTheBus() throws Exception {
        try (BufferedReader stream = open(request("/events?pattern=quiet"))) {
            bus.publish("last", Map.of());

            service.close();

            assertThat(stream.lines()).allMatch(line -> line.isEmpty() || line.equals(":live"));
        }
        assertThat(bus.state()).isEqualTo(State.CLOSED);
        assertThat(bus.counters().accepted()).isEqualTo(1);
    }

    /** Each request has its own connection, since Reactor Netty has races when one follows an answer at once. */
    private HttpRequest.Builder request(String path) {
        String port = service.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Connection", "close");
    }

    private HttpResponse<String> get(String path) throws Exception {
        return http.send(request(path).build(), BodyHandlers.ofString());
    }

    private HttpResponse<String> post(String tag) throws Exception {
        HttpRequest request = request("/events?tag=" + tag)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"n\": 1}"))
                .build();
        return http.send(request, BodyHandlers.ofString());
    }

    /** Returns once the subscription is live. */
    private BufferedReader open(HttpRequest.Builder request) throws Exception {
        InputStream body =
                http.send(request.build(), BodyHandlers.ofInputStream()).body();
        return new BufferedReader(new InputStreamReader(body, StandardCharsets.UTF_8));
    }

    /** The value of the next line with this field. */
    private static String next(BufferedReader stream, String field) throws IOException {
        String line = stream.readLine();
        while (!line.startsWith(field)) {
            line = stream.readLine();
        }
        return line.substring(field.length());
    }
}
