package dev.sluice.bench.contender;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import redis.clients.jedis.Connection;

/** A connection to Redis over a Unix socket, which can be flushed without waiting for a reply. */
final class RedisLink extends Connection {
    private static final String CONFIGURATION = """
            port 0
            unixsocket %s
            save ""
            """;

    RedisLink(Resources owner, Path socket) throws IOException {
        this(owner.add(new UnixSocket(socket)));
    }

    private RedisLink(Socket socket) {
        super(() -> socket);
    }

    /** Starts a server with more lines of configuration, and returns its socket. */
    static Path startServer(Resources owner, String program, String more) throws IOException, InterruptedException {
        System.setProperty("jedis.bufferSize", Integer.toString(64 * 1024));
        Path socket = owner.directory().resolve("redis.sock");
        Path configuration =
                Files.writeString(socket.resolveSibling("redis.conf"), CONFIGURATION.formatted(socket) + more);
        Child.program(owner, "redis-server", List.of(program, configuration.toString()))
                .after("to accept connections");
        return socket;
    }

    void push() {
        flush();
    }
}
