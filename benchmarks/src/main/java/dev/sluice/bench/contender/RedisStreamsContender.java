package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One Redis stream with an append-only file that is never rewritten, over a Unix socket. The publisher pipelines batches,
 * and reads a batch's replies when it has sent the next. A subscriber reads batches with a blocking {@code XREAD}.
 * An entry's one field has the tag as its name.
 */
final class RedisStreamsContender implements Contender {
    private static final int BATCH = 2048;
    private static final String STREAM = "events";
    private static final byte[] KEY = STREAM.getBytes(UTF_8);
    private static final byte[] NEXT_ID = {'*'};

    /** Several times what can be on its way, so that trimming bounds the server's memory and drops nothing unread. */
    private static final String KEPT_EVENTS = "250000";

    private static final String CONFIGURATION = """
            dir "%s"
            appendonly yes
            appendfsync %s
            auto-aof-rewrite-percentage 0
            """;

    private final Resources owner;
    private final Path socket;
    private final RedisLink publisher;

    /** Redis syncs after each read of 16 KiB that changed something, so a transaction is its way to sync once for a batch. */
    private final boolean transactions;

    private final ArrayDeque<Integer> unreadReplies = new ArrayDeque<>();
    private int batched;

    RedisStreamsContender(Resources owner, String program, Path disk, boolean syncsAlways)
            throws IOException, InterruptedException {
        this.owner = owner;
        transactions = syncsAlways;
        socket = RedisLink.startServer(
                owner, program, CONFIGURATION.formatted(disk, syncsAlways ? "always" : "everysec"));
        publisher = new RedisLink(owner, socket);
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws IOException {
        var link = new RedisLink(owner, socket);
        Daemon.start("redis-subscriber", () -> {
            try {
                for (String last = "0"; ; ) {
                    link.sendCommand(Command.XREAD, "COUNT", "4096", "BLOCK", "0", "STREAMS", STREAM, last);
                    List<?> entries = list(list(link.getOne(), 0), 1);
                    for (Object entry : entries) {
                        List<?> field = list(entry, 1);
                        receiver.onEvent(new String((byte[]) field.get(0), UTF_8), Payload.wrap((byte[]) field.get(1)));
                    }
                    last = new String((byte[]) list(entries, entries.size() - 1).get(0), UTF_8);
                }
            } catch (JedisException e) {
                receiver.onFailure(e.toString());
            }
        });
    }

    @Override
    public void publish(String tag, byte[] payload) {
        if (transactions && batched == 0) {
            publisher.sendCommand(Command.MULTI);
        }
        publisher.sendCommand(Command.XADD, KEY, NEXT_ID, tag.getBytes(UTF_8), payload);
        if (++batched == BATCH) {
            push();
        }
    }

    @Override
    public void push() {
        if (batched == 0) {
            return;
        }
        int replies = batched;
        if (batched == BATCH) {
            publisher.sendCommand(Command.XTRIM, STREAM, "MAXLEN", "~", KEPT_EVENTS);
            replies++;
        }
        if (transactions) {
            publisher.sendCommand(Command.EXEC);
            replies += 2;
        }
        publisher.push();
        unreadReplies.add(replies);
        batched = 0;
        readReplies(1);
    }

    @Override
    public void awaitAcknowledged() {
        push();
        readReplies(0);
    }

    private void readReplies(int batchesLeft) {
        while (unreadReplies.size() > batchesLeft) {
            for (Object reply : publisher.getMany(unreadReplies.remove())) {
                if (reply instanceof JedisException refusal) {
                    throw refusal;
                }
            }
        }
    }

    private static List<?> list(Object parent, int index) {
        return (List<?>) ((List<?>) parent).get(index);
    }
}
