package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps tags to the subjects under one prefix. Each part between slashes becomes one token.
 *
 * @param prefix the leading tokens, without a final dot
 */
record Subjects(String prefix) {
    /** The last three are here because the server and jnats rewrite them in an error that names a subject. */
    private static final String RESERVED = ".*>\"\\'";

    private static final String EMPTY_PART = "%";

    /** The filter that covers every tag. */
    String all() {
        return prefix + ".>";
    }

    /** The subject of every {@link GapMark}. No tag is spelled so, since a percent sign is escaped. */
    String gaps() {
        return prefix + ".%gap";
    }

    String subjectOf(String tag) {
        var subject = new StringBuilder(prefix);
        for (String part : tag.split("/", -1)) {
            subject.append('.').append(part.isEmpty() ? EMPTY_PART : PercentCoding.encode(part, RESERVED));
        }
        return subject.toString();
    }

    /** The tag of a subject under the prefix, or null if it spells none that is legal. */
    @Nullable
    String tagOf(String subject) {
        if (!subject.startsWith(prefix) || !subject.startsWith(".", prefix.length())) {
            return null;
        }
        String tag = subject.substring(prefix.length() + 1).replace('.', '/');
        if (tag.indexOf('%') >= 0) {
            String[] parts = tag.split("/", -1);
            Arrays.setAll(parts, i -> parts[i].equals(EMPTY_PART) ? "" : PercentCoding.decode(parts[i]));
            tag = String.join("/", parts);
        }
        try {
            Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
            return tag;
        } catch (IllegalArgumentException illegal) {
            return null;
        }
    }

    /** One filter that covers all that the patterns match: their tag, or the whole leading parts that they share. */
    String filterOf(List<Glob> patterns) {
        String shared = new String(patterns.get(0).prefix(), UTF_8);
        if (patterns.size() == 1 && patterns.get(0).isLiteral()) {
            return subjectOf(shared);
        }
        int slash = shared.lastIndexOf('/');
        for (Glob pattern : patterns) {
            String start = new String(pattern.prefix(), UTF_8);
            while (slash >= 0 && !start.regionMatches(0, shared, 0, slash + 1)) {
                slash = shared.lastIndexOf('/', slash - 1);
            }
        }
        return slash < 0 ? all() : subjectOf(shared.substring(0, slash)) + ".>";
    }
}
