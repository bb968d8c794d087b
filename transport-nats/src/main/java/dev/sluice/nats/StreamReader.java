package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the stream's state for whoever asks, creating the stream if it is missing. It keeps trying, across links, until the
 * stream has a leader. Those who ask while a read is under way share the next one.
 */
final class StreamReader {
    /** The pause before something that failed is tried again. */
    static final Duration PAUSE = Duration.ofMillis(250);

    /** A server that cannot reach the stream for longer than an election takes may be cut off from the others. */
    private static final Duration PATIENCE_WITH_A_SERVER = Duration.ofSeconds(20);

    private final NatsConfig config;
    private final StreamSetup setup;
    private final Loop loop;
    private final Listener listener;
    private final Set<Consumer<StreamView>> waiting = new LinkedHashSet<>();
    private final Set<Consumer<StreamView>> served = new LinkedHashSet<>();
    private final List<String> leftBehind = new ArrayList<>();
    private @Nullable Link link;
    private @Nullable Deadline failingUntil;
    private @Nullable StreamView latest;
    private volatile long epoch;
    private boolean reading;

    interface Listener {
        /** Is told of each view, before those who asked for it. */
        void onView(StreamView view);

        /** Is told why a read has to be repeated. */
        void onTrouble(String problem);

        /** Is told that the link is of no use. */
        void onUseless(SluiceException cause);
    }

    StreamReader(NatsConfig config, Loop loop, Listener listener) {
        this.config = config;
        this.setup = new StreamSetup(config);
        this.loop = loop;
        this.listener = listener;
    }

    void setLink(@Nullable Link next) {
        link = next;
        latest = null;
        reading = false;
        failingUntil = null;
        if (next != null) {
            read(next);
            leftBehind.forEach(this::deleteConsumer);
            leftBehind.clear();
        }
    }

    Optional<Link> link() {
        return Optional.ofNullable(link);
    }

    /** That of the last view, or zero. Any thread may call. */
    long epoch() {
        return epoch;
    }

    /** Calls back once, with the last view over the present link. That is at once if there is one. */
    void withView(Consumer<StreamView> callback) {
        if (latest == null) {
            ask(callback);
        } else {
            callback.accept(latest);
        }
    }

    /** Asks after a pause, for something that has failed. */
    void askLater(Consumer<StreamView> callback) {
        loop.after(PAUSE, () -> ask(callback));
    }

    /** Calls back once, with a view that is newer than this call. */
    void ask(Consumer<StreamView> callback) {
        waiting.add(callback);
        if (link != null && !reading) {
            read(link);
        }
    }

    void forget(Consumer<StreamView> callback) {
        waiting.remove(callback);
        served.remove(callback);
    }

    /** Deletes a consumer, now or over the next link. If that fails, the server does so once the consumer is idle. */
    void deleteConsumer(String name) {
        if (link == null) {
            leftBehind.add(name);
        } else {
            link.call("CONSUMER.DELETE." + config.stream() + "." + name, reply -> {});
        }
    }

    private void read(Link over) {
        if (!over.equals(link)) {
            return;
        }
        reading = true;
        served.addAll(waiting);
        waiting.clear();
        over.call("STREAM.INFO." + config.stream(), reply -> {
            if (reply.errorCode() == Reply.STREAM_NOT_FOUND) {
                create(over);
            } else {
                onInfo(over, reply);
            }
        });
    }

    private void create(Link over) {
        over.call("STREAM.CREATE." + config.stream(), setup.configuration(), Link.PATIENCE, reply -> {
            if (reply.isOk()) {
                read(over);
            } else {
                onInfo(over, reply);
            }
        });
    }

    private void onInfo(Link over, Reply reply) {
        if (!over.equals(link)) {
            return;
        }
        StreamView view = reply.isOk() ? StreamView.of(over, reply.body()) : null;
        SluiceException refusal =
                view == null ? setup.refusalIn(reply, over) : setup.conflictWith(view.config(), epoch == 0);
        if (refusal != null) {
            listener.onUseless(refusal);
        } else if (view == null) {
            retry(over, reply.isOk() ? "it has no leader" : reply.problem());
        } else {
            serve(view);
        }
    }

    private void retry(Link over, String why) {
        String problem = "the stream " + Text.quote(config.stream()) + " is not available through " + over.server
                + ", as " + why + "; check that JetStream is on, and that a majority of the servers is up";
        failingUntil = failingUntil == null ? Deadline.after(PATIENCE_WITH_A_SERVER) : failingUntil;
        if (failingUntil.leftNanos() == 0) {
            listener.onUseless(new SluiceException(Reason.UNREACHABLE, problem));
        } else {
            listener.onTrouble(problem);
            loop.after(PAUSE, () -> read(over));
        }
    }

    private void serve(StreamView view) {
        latest = view;
        epoch = view.epoch();
        failingUntil = null;
        listener.onView(view);
        for (Consumer<StreamView> callback : List.copyOf(served)) {
            if (served.remove(callback)) {
                callback.accept(view);
            }
        }
        reading = false;
        if (!waiting.isEmpty()) {
            read(view.link());
        }
    }
}
