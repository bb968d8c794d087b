package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.BinaryJedisPubSub;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;

/** Redis pub/sub over a Unix socket. The publisher pipelines without end, with the server's replies turned off. */
final class RedisContender implements Contender {
    private static final byte[] CHANNEL = TAG.getBytes(UTF_8);
    private static final String CONFIGURATION = """
            port 0
            unixsocket %s
            save ""
            client-output-buffer-limit pubsub 0 0 0
            """;

    private final Resources owner;
    private final Path path;
    private final Link publisher;

    RedisContender(Resources owner, String program) throws IOException, InterruptedException {
        System.setProperty("jedis.bufferSize", Integer.toString(64 * 1024));
        this.owner = owner;
        path = owner.directory().resolve("redis.sock");
        Path configuration = Files.writeString(path.resolveSibling("redis.conf"), CONFIGURATION.formatted(path));
        Child.program(owner, "redis-server", List.of(program, configuration.toString()))
                .after("to accept connections");
        publisher = connect();
        publisher.sendCommand(Protocol.Command.CLIENT, "REPLY", "OFF");
    }

    @Override
    public void subscribe(Receiver receiver) throws IOException, InterruptedException {
        Link link = connect();
        var live = new CountDownLatch(1);
        var listener = new BinaryJedisPubSub() {
            @Override
            public void onSubscribe(byte[] channel, int count) {
                live.countDown();
            }

            @Override
            public void onMessage(byte[] channel, byte[] message) {
                receiver.onPayload(Payload.wrap(message));
            }
        };
        Daemon.start("redis-subscriber", () -> {
            try {
                listener.proceed(link, CHANNEL);
            } catch (JedisException e) {
                receiver.onFailure(e.toString());
            }
        });
        if (!live.await(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("Redis did not confirm a subscription");
        }
    }

    @Override
    public void publish(byte[] payload) {
        publisher.sendCommand(Protocol.Command.PUBLISH, CHANNEL, payload);
    }

    @Override
    public void push() {
        publisher.push();
    }

    private Link connect() throws IOException {
        return new Link(owner.add(new UnixSocket(path)));
    }

    /** A connection that can be flushed without waiting for a reply. */
    private static final class Link extends Connection {
        Link(Socket socket) {
            super(() -> socket);
        }

        void push() {
            flush();
        }
    }
}
