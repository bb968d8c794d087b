package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.client.PatternShape;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import io.nats.client.Message;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a subscription's patterns select: roughly at the server, through one filter, and then exactly here. */
final class Selection {
    /** The server allows 4,096 characters, of which a group needs some for itself. */
    private static final int MAX_DESCRIPTION = 4000;

    final String filter;

    private final List<Glob> patterns;
    private final Subjects subjects;
    private final String gaps;
    private final boolean filtered;

    Selection(List<String> patterns, Subjects subjects) {
        this.patterns = patterns.stream().map(Glob::compile).toList();
        this.subjects = subjects;
        this.filter = subjects.filterOf(this.patterns);
        this.gaps = subjects.gaps();
        this.filtered = !filter.equals(subjects.all());
    }

    /** Whether the server leaves messages out, so that a jump in the sequence need not be a loss. */
    boolean isFiltered() {
        return filtered;
    }

    /** A gap for so many messages of the stream, of which only {@code *} is known to have matched all. */
    Gap gap(Gap.Cause cause, long messages) {
        boolean all = patterns.stream().anyMatch(pattern -> pattern.toString().equals("*"));
        return new Gap(cause, all ? OptionalLong.of(messages) : OptionalLong.empty());
    }

    boolean overlaps(GapMark mark) {
        List<PatternShape> missing =
                mark.patterns().stream().map(PatternShape::of).toList();
        return patterns.stream()
                .map(pattern -> PatternShape.of(pattern.toString()))
                .anyMatch(own -> missing.stream().anyMatch(own::overlaps));
    }

    /** The mark that the message is, or null. */
    @Nullable
    GapMark markIn(Message message) {
        return message.getSubject().equals(gaps) ? GapMark.read(message.getData()) : null;
    }

    /** The message's event, a gap if it marks one or its subject spells no tag, or null if it does not match. */
    @Nullable
    Delivery deliveryOf(Message message, long epoch) {
        GapMark mark = markIn(message);
        if (mark != null) {
            return overlaps(mark) ? mark.gap() : null;
        }
        String tag = subjects.tagOf(message.getSubject());
        if (tag == null) {
            return gap(Gap.Cause.UNREADABLE, 1);
        }
        byte[] utf8 = tag.getBytes(UTF_8);
        for (Glob pattern : patterns) {
            if (DeadLetters.selects(pattern, utf8, utf8.length)) {
                return NatsEvent.stored(tag, message, epoch);
            }
        }
        return null;
    }

    /** The subject that creates a consumer. It has the filter in it, so that the server's permissions can restrict that. */
    String createApi(String stream, String consumer) {
        return "CONSUMER.CREATE." + stream + "." + consumer + "." + filter;
    }

    /** A consumer's description: its owner and as many patterns as fit, escaped and with spaces between. */
    String describe(String owner) {
        var text = new StringBuilder(PercentCoding.encode(owner, ""));
        for (Glob pattern : patterns) {
            String word = " " + PercentCoding.encode(pattern.toString(), "");
            if (text.length() + word.length() <= MAX_DESCRIPTION) {
                text.append(word);
            }
        }
        return text.toString();
    }

    /** The owner and then the patterns in a description. */
    static List<String> wordsOf(String description) {
        return Stream.of(description.split(" ", -1)).map(PercentCoding::decode).toList();
    }

    @Override
    public String toString() {
        return Text.quote(patterns.get(0).toString());
    }
}
