package dev.sluice.contract.nats;

import dev.sluice.contract.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code nats-server} process on loopback. It keeps its port and its files when it is started again. */
public final class NatsServer implements AutoCloseable {
    /** Below the range of outgoing connections, one of which could otherwise take the port of a server that is down. */
    private static final int LOWEST_PORT = 10_000;

    private static final int PORTS = 10_000;
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(PORTS));

    private final Path directory;
    private final int port;
    private @Nullable Process process;

    /** Makes one that is not running yet. */
    public NatsServer(Path directory, int port) {
        this.directory = directory;
        this.port = port;
    }

    /** Starts one with JetStream and these lines of configuration. */
    public static NatsServer started(Path directory, String configuration) {
        return new NatsServer(directory, freePort()).start(configuration);
    }

    /** A port that nothing listens on. */
    public static int freePort() {
        for (int tries = 0; tries < PORTS; tries++) {
            int port = LOWEST_PORT + (NEXT_PORT.getAndIncrement() % PORTS);
            if (isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("no port is free");
    }

    /** The program that {@code NATS_SERVER} names, or else the installed one. */
    static Optional<Path> program() {
        String named = System.getenv("NATS_SERVER");
        Stream<Path> candidates = named != null
                ? Stream.of(Path.of(named))
                : Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                        .map(each -> Path.of(each, "nats-server"));
        return candidates.filter(Files::isExecutable).findFirst();
    }

    /** Its {@code host:port}. */
    public String hostPort() {
        return "127.0.0.1:" + port;
    }

    /** Its address, without settings. */
    public String address() {
        return "nats://" + hostPort();
    }

    /** Starts it with JetStream and these lines of configuration, and returns when it takes clients. */
    public NatsServer start(String configuration) {
        return startPlain("jetstream { store_dir: \"" + directory + "\", max_file_store: 16GB }\n" + configuration);
    }

    /** Starts it with no more than these lines of configuration. */
    public NatsServer startPlain(String configuration) {
        Path log = directory.resolve("server.log");
        try {
            Path file =
                    Files.writeString(directory.resolve("server.conf"), "listen: " + hostPort() + "\n" + configuration);
            Process started = new ProcessBuilder(program().orElseThrow().toString(), "--config", file.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process = started;
            Await.until("nats-server is ready", () -> !started.isAlive() || log().contains("Server is ready"));
            if (!started.isAlive()) {
                throw new AssertionError("nats-server did not start: " + log());
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What it has logged since its last start. */
    public String log() {
        try {
            return Files.readString(directory.resolve("server.log"), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills it with SIGKILL, and waits for its end. */
    @Override
    public void close() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly();
            Await.until("nats-server ends", () -> !running.isAlive());
        }
    }

    private static boolean isFree(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
