package dev.sluice.contract.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.Await;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three servers on loopback that form a JetStream cluster. */
public final class NatsCluster implements AutoCloseable {
    private static final int SIZE = 3;

    private final List<NatsServer> servers = new ArrayList<>();
    private final List<Integer> routePorts =
            Stream.generate(NatsServer::freePort).limit(SIZE).toList();
    private final List<Integer> monitorPorts =
            Stream.generate(NatsServer::freePort).limit(SIZE).toList();

    /** Makes one that is not running yet, with its files in this directory. */
    public NatsCluster(Path directory) {
        try {
            for (int node = 0; node < SIZE; node++) {
                servers.add(
                        new NatsServer(Files.createDirectory(directory.resolve("n" + node)), NatsServer.freePort()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The address of all three, without settings. */
    public String address() {
        return servers.stream().map(NatsServer::hostPort).collect(Collectors.joining(",", "nats://", ""));
    }

    /** Starts all three. */
    public void startAll() {
        IntStream.range(0, SIZE).forEach(this::start);
    }

    /** Starts the server with this number, from 0 to 2. */
    public void start(int node) {
        String routes =
                routePorts.stream().map(port -> "nats://127.0.0.1:" + port).collect(Collectors.joining(", "));
        servers.get(node)
                .start("server_name: n" + node + "\nhttp: 127.0.0.1:" + monitorPorts.get(node)
                        + "\ncluster { name: test, listen: 127.0.0.1:" + routePorts.get(node) + ", routes: [" + routes
                        + "] }");
    }

    /** Kills one server with SIGKILL. */
    public void kill(int node) {
        servers.get(node).close();
    }

    /** Waits until each server says that it has caught up with the others, as an operator does between restarts. */
    public void awaitHealthy() {
        monitorPorts.forEach(port -> Await.until("the server has caught up", () -> isHealthy(port)));
    }

    @Override
    public void close() {
        servers.forEach(NatsServer::close);
    }

    private static boolean isHealthy(int port) {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + port + "/healthz").toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8).contains("\"ok\"");
        } catch (IOException notYet) {
            return false;
        }
    }
}
