package dev.sluice.compatibility.wire;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A control frame, a whole event or a whole status, however the frames cut it. */
record Message(Kind kind, Map<String, String> fields) {
    static Message parse(String text) {
        String[] words = text.split(" ", -1);
        var fields = new LinkedHashMap<String, String>();
        for (int i = 1; i < words.length; i++) {
            String[] field = words[i].split("=", 2);
            fields.put(field[0], field[1]);
        }
        return new Message(Kind.valueOf(words[0]), fields);
    }

    String get(String field) {
        return Objects.requireNonNull(fields.get(field), field);
    }

    long number(String field) {
        return Long.parseUnsignedLong(get(field));
    }

    /** The subscription that it is about, or nothing. */
    String sub() {
        return fields.getOrDefault("sub", "");
    }

    /** The name of the connection that this {@code HELLO} opens, such as {@code alice.pull}. */
    String connection() {
        return get("name") + (number("role") == 1 ? ".pull" : ".pub");
    }

    @Override
    public String toString() {
        var text = new StringBuilder(kind.name());
        fields.forEach(
                (name, value) -> text.append(' ').append(name).append('=').append(value));
        return text.toString();
    }
}
