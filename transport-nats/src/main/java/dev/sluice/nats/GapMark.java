package dev.sluice.nats;

import dev.sluice.Data;
import dev.sluice.Gap;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import io.nats.client.impl.Headers;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A bridge's word that events are missing. It stands in the stream on a subject that is no tag's.
 *
 * @param patterns the tags that may be missing
 * @param count how many events are missing, or zero if that is unknown
 * @param via the hubs from which bridges have taken the gap
 */
record GapMark(List<String> patterns, long count, String via) {
    /** A quoted tag takes up to three times its own length, and the rest less than a fourth. */
    private static final int MAX_BYTES = 4 * Text.MAX_TAG_BYTES;

    private static final GapMark EVERYTHING = new GapMark(List.of("*"), 0, "");

    static GapMark ofEvent(Outgoing.Content event) {
        return new GapMark(List.of(Glob.quote(event.tag())), 1, viaOf(event));
    }

    static GapMark ofPatterns(List<String> patterns, Outgoing.Content entry) {
        return new GapMark(patterns, 0, viaOf(entry));
    }

    /** What no bridge could have written counts as a gap for every tag. */
    static GapMark read(byte[] body) {
        if (body.length > MAX_BYTES) {
            return EVERYTHING;
        }
        try {
            Data data = Payload.wrap(body).data();
            List<String> patterns =
                    data.getList("patterns").stream().map(String::valueOf).toList();
            String via = data.getString("via");
            return via.matches("[0-9a-f,]*") ? new GapMark(patterns, data.getLong("count"), via) : EVERYTHING;
        } catch (SluiceException malformed) {
            return EVERYTHING;
        }
    }

    Outgoing.Content content(Subjects subjects) {
        Payload body = Payload.of(Map.of("patterns", patterns, "count", count, "via", via));
        return new Outgoing.Content("a gap", subjects.gaps(), new Headers(), body);
    }

    Gap gap() {
        return new Gap(Gap.Cause.BRIDGED, count > 0 ? OptionalLong.of(count) : OptionalLong.empty());
    }

    private static String viaOf(Outgoing.Content entry) {
        return MessageHeaders.decode(entry.headers()).getOrDefault(dev.sluice.Headers.VIA, "");
    }
}
