package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readLong;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Extras;
import dev.sluice.client.PublishQueue;
import dev.sluice.syntax.Text;
import io.nats.client.impl.Headers;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Moves events from the publish queue into the stream. Only one is in flight, since a new leader would store a later one
 * before an earlier one that has to be sent again. Each keeps its message id, by which the server drops repeats.
 */
final class EventSender {
    private static final Duration RESEND_AFTER = Duration.ofSeconds(2);
    private static final int ACCOUNT_FULL = 10_002;
    private static final int STORE_FAILED = 10_077;

    private final Context context;
    private final PublishQueue queue;
    private final Subjects subjects;
    private final Headers plainHeaders;
    private final AtomicBoolean awake = new AtomicBoolean(true);
    private @Nullable Outgoing current;
    private @Nullable StreamView stream;
    private boolean stopped;

    EventSender(Context context) {
        this.context = context;
        this.queue = context.client().publishQueue();
        this.subjects = context.subjects();
        this.plainHeaders = MessageHeaders.encode(context.name(), Map.of());
    }

    void start() {
        context.stream().ask(this::resume);
    }

    /** Any thread may call. */
    void onQueued() {
        if (!awake.get() && awake.compareAndSet(false, true)) {
            context.loop().execute(this::send);
        }
    }

    /** Is told of each view, so that the next event goes over the present link. */
    void onView(StreamView view) {
        stream = view;
    }

    void stop() {
        stopped = true;
    }

    private void resume(StreamView view) {
        stream = view;
        send();
    }

    private void send() {
        StreamView view = Objects.requireNonNull(stream);
        for (Outgoing event = next(); event != null; event = next()) {
            SluiceException failure = event.obstacle(view);
            if (failure == null) {
                Outgoing sent = event;
                event.onSending(view);
                queue.setSent(event.number + 1);
                view.link()
                        .request(event.subject, event.headers, event.body, RESEND_AFTER, reply -> onReply(sent, reply));
                return;
            }
            settle(event, failure);
        }
    }

    private @Nullable Outgoing next() {
        if (stopped || current != null) {
            return stopped ? null : current;
        }
        long number = queue.first();
        if (number == queue.end()) {
            awake.set(false);
            if (number == queue.end() || !awake.compareAndSet(false, true)) {
                return null;
            }
        }
        Extras extras = queue.extras(number);
        Headers headers =
                extras == null ? new Headers(plainHeaders) : MessageHeaders.encode(context.name(), extras.headers());
        headers.put("Nats-Msg-Id", context.id() + "-" + number);
        current = new Outgoing(
                number, queue.tag(number), subjects.subjectOf(queue.tag(number)), headers, queue.payload(number));
        return current;
    }

    private void onReply(Outgoing event, Reply reply) {
        if (stopped) {
            return;
        }
        if (reply.isOk() && readLong(reply.body(), "seq", 0) > 0) {
            settle(event, null);
            send();
        } else if (reply.isRefusal() || isFull(reply)) {
            settle(event, event.refused(refusal(event, reply)));
            send();
        } else {
            if (reply.kind() != Reply.Kind.UNDELIVERED) {
                event.doubt(
                        context.loop(), () -> settle(event, event.unknown("the stream's duplicate window is ending")));
            } else if (!event.isInDoubt()) {
                queue.setSent(event.number);
            }
            context.loop().after(StreamReader.PAUSE, this::start);
        }
    }

    private void settle(Outgoing event, @Nullable SluiceException failure) {
        if (event.equals(current) && !stopped) {
            current = null;
            event.onSettled();
            queue.settle(event.number + 1, failure);
        }
    }

    private static boolean isFull(Reply reply) {
        return reply.errorCode() == ACCOUNT_FULL
                || (reply.errorCode() == STORE_FAILED && reply.problem().contains("maximum"));
    }

    private static SluiceException refusal(Outgoing event, Reply reply) {
        String action = "publish " + Text.quote(event.tag);
        return isFull(reply)
                ? new SluiceException(
                        Reason.LIMIT,
                        "cannot " + action + ": " + reply.problem() + "; raise the stream's or the account's limit")
                : reply.failure(action);
    }
}
