package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.BinaryJedisPubSub;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;

/** Redis pub/sub over a Unix socket. The publisher pipelines without end, with the server's replies turned off. */
final class RedisContender implements Contender {
    private final Resources owner;
    private final Path path;
    private final RedisLink publisher;

    RedisContender(Resources owner, String program) throws IOException, InterruptedException {
        this(owner, RedisLink.startServer(owner, program, "client-output-buffer-limit pubsub 0 0 0\n"));
    }

    private RedisContender(Resources owner, Path path) throws IOException {
        this.owner = owner;
        this.path = path;
        publisher = new RedisLink(owner, path);
        publisher.sendCommand(Protocol.Command.CLIENT, "REPLY", "OFF");
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws IOException, InterruptedException {
        var link = new RedisLink(owner, path);
        var live = new CountDownLatch(1);
        var listener = new BinaryJedisPubSub() {
            @Override
            public void onPSubscribe(byte[] pattern, int count) {
                live.countDown();
            }

            @Override
            public void onPMessage(byte[] pattern, byte[] channel, byte[] message) {
                receiver.onEvent(new String(channel, UTF_8), Payload.wrap(message));
            }
        };
        Daemon.start("redis-subscriber", () -> {
            try {
                listener.proceedWithPatterns(link, (family + "/*").getBytes(UTF_8));
            } catch (JedisException e) {
                receiver.onFailure(e.toString());
            }
        });
        if (!live.await(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("Redis did not confirm a subscription");
        }
    }

    @Override
    public void publish(String tag, byte[] payload) {
        publisher.sendCommand(Protocol.Command.PUBLISH, tag.getBytes(UTF_8), payload);
    }

    @Override
    public Contender anotherPublisher() throws IOException {
        return new RedisContender(owner, path);
    }

    @Override
    public void push() {
        publisher.push();
    }
}
