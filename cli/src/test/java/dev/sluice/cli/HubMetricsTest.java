package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HubMetricsTest extends HubFixture {
    @Test
    void aHubServesMetricsAndHealthPastAStalledRequestUntilItEnds() throws Exception {
        String own = addressOf("own");
        try (Run run = Run.start("hub", own, "--metrics", "127.0.0.1:0").listening()) {
            URI url = URI.create(run.err.lines().get(0).replace("serving metrics on ", ""));

            try (var stalled = new Socket(url.getHost(), url.getPort())) {
                stalled.getOutputStream().write("GET /met".getBytes(US_ASCII));

                assertThat(ask(url, "GET " + url.getPath()))
                        .startsWith("HTTP/1.1 200")
                        .contains("version=0.0.4", "\nsluice_hub_up 1.0\n", "# TYPE sluice_hub_events_total counter");
                assertThat(ask(url, "GET /health")).startsWith("HTTP/1.1 200").endsWith("\r\nok\n");
                assertThat(ask(url, "HEAD /health")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
                assertThat(ask(url, "GET /metrics/x")).startsWith("HTTP/1.1 404");
                assertThat(ask(url, "DELETE /metrics")).startsWith("HTTP/1.1 405");
                run.signal().exits(0);
            }
        }
    }

    @Test
    void aHubThatNoLongerAnswersIsUnhealthy() throws IOException {
        try (var server = new MetricsServer(hub, ListenAddress.parse("127.0.0.1:0"))) {
            hub.close();

            assertThat(ask(URI.create(server.url()), "GET /health"))
                    .startsWith("HTTP/1.1 503")
                    .contains("the hub does not answer");
        }
    }

    @Test
    void aPortThatIsTakenFailsTheHubAndFreesItsAddress() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            String metrics = "127.0.0.1:" + taken.getLocalPort();

            Run run = Run.start("hub", addressOf("own"), "--metrics", metrics).exits(1);

            assertThat(run.err.lines()).singleElement().asString().contains("cannot serve metrics on " + metrics);
            assertThat(directory.resolve("own/pull.sock")).doesNotExist();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "9400",
                ":9400",
                "127.0.0.1",
                "127.0.0.1:65536",
                "127.0.0.1:0/metrics",
                "http://127.0.0.1:0",
                "::1:0",
                "me:hunter22@127.0.0.1:0"
            })
    void anythingButHostAndPortIsRefusedBeforeTheHubStarts(String metrics) throws Exception {
        Run run = Run.start("hub", addressOf("own"), "--metrics", metrics).exits(2);

        assertThat(run.err.text()).contains("must be HOST:PORT").doesNotContain("hunter22");
        assertThat(directory.resolve("own")).doesNotExist();
    }

    private static String ask(URI server, String request) throws IOException {
        try (var socket = new Socket(server.getHost(), server.getPort())) {
            socket.getOutputStream().write((request + " HTTP/1.0\r\n\r\n").getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        }
    }
}
