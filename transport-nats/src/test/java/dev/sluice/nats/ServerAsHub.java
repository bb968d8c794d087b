package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readArray;
import static io.nats.client.support.JsonValueUtils.readDate;
import static io.nats.client.support.JsonValueUtils.readString;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Status;
import dev.sluice.contract.nats.NatsServer;
import dev.sluice.syntax.Settings;
import io.nats.client.support.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real server with an empty stream, in the place of the hub that the contract starts. */
final class ServerAsHub implements Hub {
    private final NatsServer server;
    private final int monitorPort = NatsServer.freePort();
    private final Bus observer;

    ServerAsHub(String address, Path directory, Settings settings) {
        long maxPayload = settings.size("maxEventSize", 1 << 20, 1, 1 << 30) + MessageHeaders.MAX_BYTES;
        long logSize = settings.size("logSize", 0, 0, 1 << 30);
        try {
            server = new NatsServer(
                            Files.createTempDirectory(directory, "run"),
                            URI.create(address).getPort())
                    .start("http: 127.0.0.1:" + monitorPort + "\nmax_payload: " + maxPayload);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            observer = Bus.connect(address + "?connectTimeout=30s" + (logSize == 0 ? "" : "&storeSize=" + logSize));
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public List<String> addresses() {
        return List.of(server.address());
    }

    /** The status as a client reads it, and the closed connections, of which only the monitoring port tells. */
    @Override
    public Status status() {
        Status seen = observer.status();
        return new Status(
                seen.addresses(),
                seen.io(),
                seen.uptime(),
                seen.maxEventSize(),
                seen.traffic(),
                seen.log(),
                seen.clients(),
                disconnects(),
                seen.store(),
                seen.groups());
    }

    @Override
    public void close() {
        try (server) {
            observer.close();
        }
    }

    private List<Status.Disconnect> disconnects() {
        try (InputStream in = URI.create("http://127.0.0.1:" + monitorPort + "/connz?state=closed")
                .toURL()
                .openStream()) {
            return readArray(JsonParser.parse(in.readAllBytes()), "connections").stream()
                    .map(closed -> new Status.Disconnect(
                            readDate(closed, "stop").toInstant(),
                            readString(closed, "name"),
                            readString(closed, "reason")))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
