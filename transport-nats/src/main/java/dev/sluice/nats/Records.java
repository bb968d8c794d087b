package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nats.client.impl.Headers;
import io.nats.client.support.JsonValue;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Small JSON records about bridges and groups. They are the last messages on their subjects in a second stream, which
 * retention leaves alone, and which is made when it is first needed.
 */
final class Records {
    /** The error of a write whose record no longer has the revision that was read. */
    static final int CHANGED = 10_071;

    private static final long MAX_BYTES = 64 << 20;

    private final String stream;
    private final String prefix;

    /** Whether the stream was seen to have a record, and so to be complete. */
    private boolean inUse;

    /**
     * A record as it was read.
     *
     * @param revision zero if there is none
     * @param value empty if there is none, or if it is about an earlier stream of events
     */
    record Found(long revision, JsonValue value) {}

    Records(Context context) {
        this.stream = "_SLUICE_" + context.config().stream();
        this.prefix = "_SLUICE." + context.config().stream() + ".state.";
    }

    /** Starts the value of a record about the stream of events that has this epoch. */
    static MapBuilder valueIn(long epoch) {
        return mapBuilder().put("epoch", epoch);
    }

    /** An empty stream is not asked, since 2.9.10 crashes on a request for a message of one that another client is creating. */
    void read(StreamView view, String key, Consumer<Found> onFound, Consumer<Reply> onFailed) {
        if (inUse) {
            get(view, key, onFound, onFailed);
            return;
        }
        view.link().call("STREAM.INFO." + stream, reply -> {
            if (reply.errorCode() == Reply.STREAM_NOT_FOUND) {
                create(view, () -> read(view, key, onFound, onFailed), onFailed);
            } else if (!reply.isOk()) {
                onFailed.accept(reply);
            } else if (readLong(readObject(reply.body(), "state"), "last_seq", 0) == 0) {
                onFound.accept(new Found(0, JsonValue.EMPTY_MAP));
            } else {
                inUse = true;
                get(view, key, onFound, onFailed);
            }
        });
    }

    private void get(StreamView view, String key, Consumer<Found> onFound, Consumer<Reply> onFailed) {
        MapBuilder last = mapBuilder().put("last_by_subj", prefix + key);
        view.link().call("STREAM.MSG.GET." + stream, last, Link.PATIENCE, reply -> {
            if (reply.isOk() || reply.errorCode() == Reply.NO_MESSAGE) {
                JsonValue value = Reply.parse(reply.storedBody());
                boolean current = readLong(value, "epoch", 0) == view.epoch();
                onFound.accept(new Found(reply.storedSequence(), current ? value : JsonValue.EMPTY_MAP));
            } else if (reply.errorCode() == Reply.STREAM_NOT_FOUND) {
                inUse = false;
                read(view, key, onFound, onFailed);
            } else {
                onFailed.accept(reply);
            }
        });
    }

    /** Replaces a record if it still has this revision, and tells the new one. */
    void write(
            StreamView view,
            String key,
            long revision,
            MapBuilder value,
            LongConsumer onWritten,
            Consumer<Reply> onFailed) {
        Headers condition = new Headers().put("Nats-Expected-Last-Subject-Sequence", Long.toString(revision));
        view.link().request(prefix + key, condition, value.toJson().getBytes(UTF_8), Link.PATIENCE, reply -> {
            if (reply.isOk()) {
                onWritten.accept(readLong(reply.body(), "seq", 0));
            } else {
                onFailed.accept(reply);
            }
        });
    }

    private void create(StreamView view, Runnable then, Consumer<Reply> onFailed) {
        MapBuilder config = mapBuilder()
                .put("name", stream)
                .put("description", "The positions of Sluice's bridges and groups")
                .put("subjects", new JsonValue(List.of(new JsonValue(prefix + ">"))))
                .put("retention", "limits")
                .put("storage", "file")
                .put("discard", "new")
                .put("num_replicas", readLong(view.config(), "num_replicas", 1))
                .put("max_bytes", MAX_BYTES)
                .put("max_msgs_per_subject", 1);
        view.link().call("STREAM.CREATE." + stream, config, Link.PATIENCE, reply -> {
            if (reply.isOk() || reply.errorCode() == Reply.NAME_IN_USE) {
                then.run();
            } else {
                onFailed.accept(reply);
            }
        });
    }
}
