package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import java.time.Duration;

/** The errors with which the hub ends a call. Each says whether the request was run. */
final class CallErrors {
    private static final int MAX_SERVERS_CHARS = 2000;
    private static final String NOT_RUN = "the request was not run";

    private CallErrors() {}

    static SluiceException noServer(String tag) {
        return new SluiceException(
                Reason.NO_SERVER,
                "no server is there for " + Text.quote(tag) + ", so " + NOT_RUN + "; start one, or check the tag");
    }

    static SluiceException notPublisher() {
        return new SluiceException(
                Reason.UNREACHABLE,
                "the hub has no pull connection of this client, so " + NOT_RUN
                        + "; try again, and check that the client may write to the bus");
    }

    static SluiceException tooMany(String what, int limit, String remedy) {
        return new SluiceException(Reason.LIMIT, "too many " + what + ": the limit is " + limit + "; " + remedy);
    }

    static SluiceException serverLeft(Call call) {
        boolean hadIt = call.stage.compareTo(Call.Stage.RUNNING) >= 0;
        return new SluiceException(
                hadIt ? Reason.OUTCOME_UNKNOWN : Reason.NO_SERVER,
                server(call) + " left before it had replied; " + outcome(call) + ", and is not sent again");
    }

    /** A server can give only the reasons that are its to give. */
    static SluiceException fromServer(Call call, SluiceException told) {
        String text = String.valueOf(told.getMessage());
        text = text.length() > MAX_SERVERS_CHARS ? text.substring(0, MAX_SERVERS_CHARS) + "..." : text;
        return switch (told.reason()) {
            case NO_SERVER -> new SluiceException(Reason.NO_SERVER, server(call) + " is gone: " + text);
            case LIMIT -> new SluiceException(Reason.LIMIT, server(call) + " refused: " + text);
            case TOO_LARGE ->
                new SluiceException(Reason.TOO_LARGE, server(call) + " ran, but could not reply: " + text);
            default -> new SluiceException(Reason.SERVER_FAILED, server(call) + " failed: " + text);
        };
    }

    static SluiceException rightLost(Call call) {
        return new SluiceException(
                Reason.DENIED,
                "denied: the hub's rules no longer allow " + server(call) + " to answer; " + outcome(call));
    }

    static SluiceException unread(Call call) {
        return new SluiceException(
                Reason.LIMIT,
                "the hub has no more room for clients that do not read, and "
                        + call.target().identity.label() + " is one; " + outcome(call));
    }

    static SluiceException stalled(Call call, Duration patience) {
        Caller slow = call.isArriving() ? call.source() : call.target();
        return new SluiceException(
                Reason.LIMIT,
                "a payload of " + Text.quote(call.tag) + " stalled at " + slow.identity.label() + " for "
                        + Deadline.spell(patience) + " (connectTimeout) while others needed its room; "
                        + outcome(call));
    }

    static SluiceException noHeap(Call call, int size) {
        return new SluiceException(
                Reason.LIMIT,
                "the hub's heap has no room for the " + size + " bytes of " + Text.quote(call.tag) + "; "
                        + outcome(call) + "; send less, or raise the hub's -Xmx");
    }

    private static String server(Call call) {
        return "the server " + call.server.identity.label() + " of " + Text.quote(call.tag);
    }

    private static String outcome(Call call) {
        return switch (call.stage) {
            case ASKING, FORWARDING -> NOT_RUN;
            case REPLYING, RETURNING -> "the request has run";
            case RUNNING, DONE -> "the request may have run";
        };
    }
}
