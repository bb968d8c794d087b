package dev.sluice.core.hub.shared;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.wire.Cursor;
import dev.sluice.runtime.Deadline;
import java.time.Duration;

/** The reasons for which a hub closes a connection or refuses a request. */
public final class Refusals {
    private Refusals() {}

    public static SluiceException closing() {
        return new SluiceException(Reason.CLOSED, "the hub is closing");
    }

    public static SluiceException replaced() {
        return new SluiceException(Reason.UNREACHABLE, "a newer connection of the same client took this one's place");
    }

    public static SluiceException tooManyConnections(int limit) {
        return new SluiceException(
                Reason.LIMIT,
                "too many connections: the hub's limit is " + limit + ", and a client takes two; raise maxConnections");
    }

    public static SluiceException subscriptionsFull(long budget) {
        return new SluiceException(
                Reason.LIMIT,
                "too many subscriptions: the hub's have used up their " + budget
                        + " bytes; close some, or raise logSize");
    }

    public static SluiceException noHello(Duration timeout) {
        return new SluiceException(
                Reason.TIMEOUT, "the handshake did not finish within " + Deadline.spell(timeout) + " (connectTimeout)");
    }

    public static SluiceException stalledEvent(long nanos) {
        return new SluiceException(
                Reason.TIMEOUT,
                "a chunked event did not finish: it stalled for " + Deadline.spell(Duration.ofNanos(nanos))
                        + "; send each event's chunks without a break");
    }

    public static SluiceException unreadStatus() {
        return new SluiceException(
                Reason.LIMIT, "too many answers to status requests lay unread, and this was the oldest");
    }

    public static SluiceException overtaken(String subscription) {
        return new SluiceException(
                Reason.LIMIT,
                "the log dropped events before the hub had tried them on the " + subscription
                        + ", which goes on after a gap; give it a hold, or patterns with more literal text");
    }

    public static SluiceException unreadable(String subscription) {
        return new SluiceException(
                Reason.LIMIT,
                "the store cannot read some events for the " + subscription
                        + ", which goes on after a gap; the hub's log names the file");
    }

    public static SluiceException badCursor(Cursor cursor) {
        return new SluiceException(
                Reason.MALFORMED, "the cursor " + cursor + " is no place in this hub's log; pass a cursor unchanged");
    }
}
