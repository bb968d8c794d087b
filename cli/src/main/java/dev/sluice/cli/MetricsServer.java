package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.metrics.HubMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves a hub's metrics and health over HTTP. No other class names Micrometer, so no other command loads it. */
final class MetricsServer implements AutoCloseable {
    private static final String PLAIN_TEXT = "text/plain; charset=utf-8";
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    /** Each request has a thread, so that a stalled one keeps no other waiting. */
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final String host;
    private final HttpServer server;

    /** Starts to serve. */
    MetricsServer(Hub hub, InetSocketAddress address) {
        // The JDK's server has no limits unless these properties set them. The times are in seconds.
        System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "64");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
        new HubMetrics(hub).bindTo(registry);
        this.host = address.getHostString();
        try {
            this.server = HttpServer.create(new InetSocketAddress(host, address.getPort()), 0);
        } catch (IOException e) {
            throw new SluiceException(
                    SluiceException.Reason.CANNOT_BIND,
                    "cannot serve metrics on " + host + ":" + address.getPort() + " (" + e.getMessage()
                            + "); give --metrics an address of this machine and a free port",
                    e);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    /** Where the metrics are, with the real port in place of port 0. */
    String url() {
        return "http://" + host + ":" + server.getAddress().getPort() + "/metrics";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        registry.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = replyTo(
                    exchange.getRequestMethod(), exchange.getRequestURI().getPath());
            byte[] body = reply.text.getBytes(UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Type", reply.type);
            exchange.getResponseHeaders().set("Allow", "GET, HEAD");
            exchange.sendResponseHeaders(reply.status, head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply replyTo(String method, String path) {
        if (!method.equals("GET") && !method.equals("HEAD")) {
            return new Reply(405, PLAIN_TEXT, "use GET\n");
        }
        return switch (path) {
            case "/metrics" -> new Reply(200, PROMETHEUS_TEXT, registry.scrape());
            case "/health" -> health();
            default -> new Reply(404, PLAIN_TEXT, "ask for /metrics or /health\n");
        };
    }

    /** It reads the meters, so however often it is asked, the hub is asked once a second at most. */
    private Reply health() {
        if (!isSet("sluice.hub.up")) {
            return new Reply(503, PLAIN_TEXT, "the hub does not answer\n");
        }
        return isSet("sluice.hub.store.full")
                ? new Reply(503, PLAIN_TEXT, "the store's disk is full\n")
                : new Reply(200, PLAIN_TEXT, "ok\n");
    }

    private boolean isSet(String flag) {
        return registry.find(flag).gauges().stream().anyMatch(gauge -> gauge.value() == 1);
    }

    private record Reply(int status, String type, String text) {}
}
