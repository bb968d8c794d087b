package dev.sluice.nats;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import io.nats.client.impl.Headers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The event that is being sent. It is in doubt once an attempt has gone unanswered, and may then be in the stream. */
final class Outgoing {
    final long number;
    final String tag;
    final String subject;
    final Headers headers;
    final byte[] body;

    private final Payload payload;
    private long epoch;
    private Deadline safeToRepeat = Deadline.after(Duration.ZERO);
    private @Nullable Runnable cancelTimer;

    Outgoing(long number, String tag, String subject, Headers headers, Payload payload) {
        this.number = number;
        this.tag = tag;
        this.subject = subject;
        this.headers = headers;
        this.payload = payload;
        this.body = payload.toByteArray();
    }

    boolean isInDoubt() {
        return cancelTimer != null;
    }

    /** Why it must not be sent to this stream, or null if it may. */
    @Nullable
    SluiceException obstacle(StreamView stream) {
        if (isInDoubt() && stream.epoch() != epoch) {
            return unknown("the stream was replaced");
        }
        if (isInDoubt() && safeToRepeat.leftNanos() == 0) {
            return unknown("the stream's duplicate window is ending");
        }
        SluiceException tooLarge = stream.sizeLimit().refusalOf(payload, headers.serializedLength());
        return tooLarge == null ? null : refused(tooLarge);
    }

    /** The last quarter of the duplicate window is left for a repeat to reach the stream. */
    void onSending(StreamView stream) {
        if (!isInDoubt()) {
            epoch = stream.epoch();
            safeToRepeat = Deadline.after(stream.duplicateWindow().dividedBy(4).multipliedBy(3));
        }
    }

    /** Puts it in doubt, and runs a task when it can no longer be sent again. */
    void doubt(Loop loop, Runnable giveUp) {
        if (!isInDoubt()) {
            cancelTimer = loop.after(Duration.ofNanos(safeToRepeat.leftNanos()), giveUp);
        }
    }

    void onSettled() {
        if (cancelTimer != null) {
            cancelTimer.run();
        }
    }

    /** A refusal says nothing about an earlier attempt. */
    SluiceException refused(SluiceException refusal) {
        return isInDoubt() ? unknown("a repeat failed (" + refusal.getMessage() + ")") : refusal;
    }

    SluiceException unknown(String why) {
        return new SluiceException(
                Reason.OUTCOME_UNKNOWN,
                Text.quote(tag) + " was sent but not confirmed, and " + why + ", so the outcome is unknown;"
                        + " check that a majority of the servers is up, and publish it again if a repeat does no harm");
    }
}
