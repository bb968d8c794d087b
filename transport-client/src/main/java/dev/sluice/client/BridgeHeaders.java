package dev.sluice.client;

import dev.sluice.Headers;
import dev.sluice.Sender;
import dev.sluice.syntax.Text;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads {@code via} and {@code origin} from a bridge's source. A source that is no hub of ours may let any client write
 * them. A value that the target would refuse counts as absent, since the bridge could never get past it.
 */
final class BridgeHeaders {
    private static final Pattern HUB_IDS = Pattern.compile("[0-9a-f,]*");
    private static final String UNVERIFIED = "unverified";

    private BridgeHeaders() {}

    /** The hubs that a {@code via} header names, or empty. */
    static String via(String given) {
        return given.isEmpty() || HUB_IDS.matcher(given).matches() ? given : "";
    }

    /** The origin that an earlier bridge has stated, or else the event's sender. */
    static String origin(Map<String, String> headers, Sender sender) {
        String given = headers.get(Headers.ORIGIN);
        String origin = given != null ? given : spell(sender);
        try {
            Text.checkedLength(Headers.ORIGIN, origin, BridgeStep.MAX_ORIGIN_BYTES);
            return origin;
        } catch (IllegalArgumentException malformed) {
            return UNVERIFIED;
        }
    }

    private static String spell(Sender sender) {
        return switch (sender.proof()) {
            case OS_USER -> "user:" + sender.identity();
            case CERTIFICATE -> "cert:" + sender.identity();
            case NONE -> UNVERIFIED;
        };
    }
}
