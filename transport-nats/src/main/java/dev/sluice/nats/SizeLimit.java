package dev.sluice.nats;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The server's limit on a message. Headers count toward it, so a fixed part is kept for them.
 *
 * @param setting what sets the limit, for messages
 */
record SizeLimit(String setting, long messageBytes) {
    static SizeLimit of(Link link) {
        return new SizeLimit("the NATS server's max_payload", link.maxPayload());
    }

    long maxEventSize() {
        return messageBytes - Math.min(MessageHeaders.MAX_BYTES, messageBytes / 2);
    }

    /** Why a payload with headers of this size cannot be sent, or null if it can. */
    @Nullable
    SluiceException refusalOf(Payload payload, int headerBytes) {
        long most = Math.min(maxEventSize(), messageBytes - headerBytes);
        if (payload.size() <= most) {
            return null;
        }
        return new SluiceException(
                Reason.TOO_LARGE,
                "the payload is " + payload.size() + " bytes and the limit (maxEventSize) is " + most + ", which is "
                        + setting + " of " + messageBytes + " less room for headers; raise that setting, or send less");
    }
}
