package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readLong;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import io.nats.client.impl.Headers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One message on its way into the stream. It is in doubt once an attempt has gone unanswered, and may then be there. It is
 * sent again under the same message id for as long as the server drops repeats.
 */
final class Outgoing {
    private static final Duration RESEND_AFTER = Duration.ofSeconds(2);
    private static final int STORE_FAILED = 10_077;

    private final Context context;
    private final Content content;
    private final byte[] body;
    private final Listener listener;
    private long epoch;
    private Deadline safeToRepeat = Deadline.after(Duration.ZERO);
    private @Nullable Runnable cancelTimer;
    private boolean forbidden;
    private boolean ended;

    /**
     * What is sent.
     *
     * @param tag names it in errors
     */
    record Content(String tag, String subject, Headers headers, Payload payload) {}

    interface Listener {
        /** Is told the outcome, once and never from inside {@link #start}. The failure is null if the stream has it. */
        void onSettled(@Nullable SluiceException failure);

        /** Is told whether it may have reached the stream so far. */
        default void onSent(boolean mayHaveArrived) {}
    }

    Outgoing(Context context, String id, Content content, Listener listener) {
        this.context = context;
        this.content = content;
        this.body = content.payload.toByteArray();
        this.listener = listener;
        content.headers.put("Nats-Msg-Id", id);
    }

    void start() {
        context.stream().withView(this::send);
    }

    /** Sends it no more, and tells the listener nothing. */
    void cancel() {
        ended = true;
        if (cancelTimer != null) {
            cancelTimer.run();
        }
    }

    /** Whether the user's permissions have denied its subject. */
    boolean isForbidden() {
        return forbidden;
    }

    private void send(StreamView stream) {
        if (ended) {
            return;
        }
        SluiceException obstacle = obstacle(stream);
        if (obstacle != null) {
            context.loop().execute(() -> settle(obstacle));
            return;
        }
        if (!isInDoubt()) {
            epoch = stream.epoch();
            // The last quarter of the duplicate window is left for a repeat to reach the stream.
            safeToRepeat =
                    Deadline.after(Duration.ofNanos(stream.duplicateWindow().toNanos() / 4 * 3));
        }
        listener.onSent(true);
        stream.link().request(content.subject, content.headers, body, RESEND_AFTER, this::onReply);
    }

    private @Nullable SluiceException obstacle(StreamView stream) {
        if (isInDoubt() && stream.epoch() != epoch) {
            return unknown("the stream was replaced");
        }
        if (isInDoubt() && safeToRepeat.leftNanos() == 0) {
            return unknown("the stream's duplicate window is ending");
        }
        SluiceException tooLarge = stream.sizeLimit().refusalOf(content.payload, content.headers.serializedLength());
        return tooLarge == null ? null : refused(tooLarge);
    }

    private void onReply(Reply reply) {
        if (ended) {
            return;
        }
        if (reply.isOk() && readLong(reply.body(), "seq", 0) > 0) {
            settle(null);
        } else if (reply.errorCode() == STORE_FAILED && reply.problem().contains("maximum")) {
            String message = "cannot " + action() + ": " + reply.problem() + "; raise the stream's limit";
            settle(refused(new SluiceException(Reason.LIMIT, message)));
        } else if (reply.isRefusal()) {
            forbidden = reply.kind() == Reply.Kind.DENIED;
            settle(refused(reply.failure(action())));
        } else {
            if (!isInDoubt() && reply.kind() == Reply.Kind.UNDELIVERED) {
                listener.onSent(false);
            } else if (!isInDoubt()) {
                cancelTimer = context.loop()
                        .after(
                                Duration.ofNanos(safeToRepeat.leftNanos()),
                                () -> settle(unknown("the stream's duplicate window is ending")));
            }
            context.stream().askLater(this::send);
        }
    }

    private void settle(@Nullable SluiceException failure) {
        if (!ended) {
            cancel();
            listener.onSettled(failure);
        }
    }

    private boolean isInDoubt() {
        return cancelTimer != null;
    }

    private String action() {
        return "publish " + Text.quote(content.tag);
    }

    /** A refusal says nothing about an earlier attempt. */
    private SluiceException refused(SluiceException refusal) {
        return isInDoubt() ? unknown("a repeat failed (" + refusal.getMessage() + ")") : refusal;
    }

    private SluiceException unknown(String why) {
        return new SluiceException(
                Reason.OUTCOME_UNKNOWN,
                Text.quote(content.tag) + " was sent but not confirmed, and " + why + ", so the outcome is unknown;"
                        + " check that a majority of the servers is up, and publish it again if a repeat does no harm");
    }
}
