package dev.sluice.nats;

import dev.sluice.Sender;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries an event's headers and its sender's name in a NATS message's headers, which are unordered and ASCII. */
final class MessageHeaders {
    /** The most that an event's headers can take once they are escaped, with those that this transport adds. */
    static final int MAX_BYTES = 16 << 10;

    private static final String SENDER = "Sluice-Nats-Sender";
    private static final String ORDER = "Sluice-Nats-Order";
    private static final Pattern OWN_NAME = Pattern.compile("(?i)(sluice-)?nats-.*");
    private static final Pattern LEGAL_NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Pattern SERVERS_WORD = Pattern.compile("(?i)(nats)-");

    private MessageHeaders() {}

    static Headers encode(String sender, Map<String, String> headers) {
        var encoded = new Headers().put(SENDER, escape(sender));
        headers.forEach((name, value) -> encoded.put(escape(name), escape(value)));
        if (headers.size() > 1) {
            encoded.put(ORDER, escape(String.join(",", headers.keySet())));
        }
        return encoded;
    }

    static boolean isFromSluice(Message message) {
        return message.hasHeaders() && message.getHeaders().containsKey(SENDER);
    }

    /** A header's first value as it stands, or empty. */
    static String first(Message message, String name) {
        return message.hasHeaders()
                ? Objects.requireNonNullElse(message.getHeaders().getFirst(name), "")
                : "";
    }

    static Sender senderOf(@Nullable Headers headers) {
        String name = headers == null ? null : headers.getFirst(SENDER);
        return new Sender(Sender.Proof.NONE, "", name == null ? "" : PercentCoding.decode(name));
    }

    /** Another client's headers are taken as they are, without those that Sluice could not have sent. */
    static Map<String, String> decode(@Nullable Headers headers) {
        if (headers == null) {
            return Map.of();
        }
        boolean escaped = headers.containsKey(SENDER);
        Map<String, String> found = new TreeMap<>();
        headers.forEach((key, values) -> {
            String name = escaped ? PercentCoding.decode(key) : key;
            String value = escaped ? PercentCoding.decode(values.get(0)) : values.get(0);
            if (!OWN_NAME.matcher(key).matches()
                    && LEGAL_NAME.matcher(name).matches()
                    && !CONTROL.matcher(value).find()) {
                found.put(name, value);
            }
        });
        Map<String, String> ordered = new LinkedHashMap<>();
        String order = Objects.requireNonNullElse(headers.getFirst(ORDER), "");
        for (String name : PercentCoding.decode(order).split(",", -1)) {
            if (found.containsKey(name)) {
                ordered.put(name, found.get(name));
            }
        }
        ordered.putAll(found);
        return Collections.unmodifiableMap(ordered);
    }

    /** The server obeys headers named {@code Nats-...}, and 2.9 finds those names inside values too. */
    static String escape(String text) {
        return SERVERS_WORD.matcher(PercentCoding.encode(text, "")).replaceAll("$1%2D");
    }
}
