package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;
import static io.nats.client.support.JsonValueUtils.readString;
import static io.nats.client.support.JsonValueUtils.readValue;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import io.nats.client.Message;
import io.nats.client.support.JsonParseException;
import io.nats.client.support.JsonParser;
import io.nats.client.support.JsonValue;
import java.util.Base64;

/**
 * How a message to the server ended.
 *
 * @param subject where the message went
 * @param body the server's JSON; empty unless it answered
 */
record Reply(Kind kind, String subject, JsonValue body) {
    static final int CONSUMER_NOT_FOUND = 10_014;
    static final int TOO_MANY_CONSUMERS = 10_026;
    static final int NO_MESSAGE = 10_037;
    static final int NO_ROOM = 10_047;
    static final int NAME_IN_USE = 10_058;
    static final int STREAM_NOT_FOUND = 10_059;

    private static final int BAD_REQUEST = 400;
    private static final int ACCOUNT_FULL = 10_002;

    enum Kind {
        /** The body has a result or an error. */
        ANSWERED,
        /** The message reached nobody, so it had no effect. */
        UNDELIVERED,
        /** The user's permissions forbid the subject, so it had no effect. */
        DENIED,
        /** Time ran out or the connection was cut, so it may have had an effect. */
        SILENCE
    }

    static Reply without(Kind kind, String subject) {
        return new Reply(kind, subject, JsonValue.EMPTY_MAP);
    }

    static Reply of(String subject, Message answer) {
        if (answer.isStatusMessage()) {
            return without(Link.isNoResponders(answer) ? Kind.UNDELIVERED : Kind.SILENCE, subject);
        }
        return new Reply(Kind.ANSWERED, subject, parse(answer.getData()));
    }

    /** What is no JSON counts as an empty object, as the answer to an acknowledgement does. */
    static JsonValue parse(byte[] json) {
        try {
            return JsonParser.parse(json);
        } catch (JsonParseException notFromJetStream) {
            return JsonValue.EMPTY_MAP;
        }
    }

    /** The sequence number of the message in an answer to {@code STREAM.MSG.GET}, or zero. */
    long storedSequence() {
        return readLong(readObject(body, "message"), "seq", 0);
    }

    /** That message's body. */
    byte[] storedBody() {
        return Base64.getDecoder().decode(readString(readObject(body, "message"), "data", ""));
    }

    boolean isOk() {
        return kind == Kind.ANSWERED && readValue(body, "error") == null;
    }

    /** JetStream's number for the error, or zero. */
    int errorCode() {
        return (int) readLong(readObject(body, "error"), "err_code", 0);
    }

    /** Whether asking again would get the same refusal. */
    boolean isRefusal() {
        return kind == Kind.DENIED || isFull() || readLong(readObject(body, "error"), "code", 0) == BAD_REQUEST;
    }

    /** What went wrong, for a message. */
    String problem() {
        return switch (kind) {
            case ANSWERED ->
                "the NATS server said " + Text.quote(readString(readObject(body, "error"), "description", ""));
            case UNDELIVERED -> "no JetStream server is listening";
            case DENIED -> "the NATS server denies this user the subject " + Text.quote(subject);
            case SILENCE -> "JetStream did not answer";
        };
    }

    /** The failure of an action, described as in "publish to x", with a remedy. */
    SluiceException failure(String action) {
        String message = "cannot " + action + ": " + problem();
        if (kind == Kind.DENIED) {
            return new SluiceException(Reason.DENIED, message + "; allow it in the user's publish permissions");
        }
        if (isFull()) {
            return new SluiceException(Reason.LIMIT, message + "; raise max_file_store, or the account's limit");
        }
        if (errorCode() == TOO_MANY_CONSUMERS) {
            return new SluiceException(Reason.LIMIT, message + "; close subscriptions, or raise max_consumers");
        }
        return isRefusal()
                ? new SluiceException(Reason.DENIED, message + "; check the stream's and the account's configuration")
                : new SluiceException(Reason.UNREACHABLE, message + "; check that a majority of the servers is up");
    }

    private boolean isFull() {
        return errorCode() == NO_ROOM || errorCode() == ACCOUNT_FULL;
    }
}
