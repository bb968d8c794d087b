package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readString;
import static io.nats.client.support.JsonValueUtils.readStringList;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Gap;
import dev.sluice.Payload;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import io.nats.client.impl.Headers;
import io.nats.client.support.JsonValue;
import java.util.List;
import java.util.OptionalLong;

/**
 * A bridge's word that events are missing. It stands in the stream as JSON, on a subject that is no tag's.
 *
 * @param patterns the tags that may be missing
 * @param count how many events are missing, or zero if that is unknown
 * @param via the hubs from which bridges have taken the gap
 */
record GapMark(List<String> patterns, long count, String via) {
    /** A quoted tag takes up to three times its own length. */
    private static final int MAX_CHARS = 3 * Text.MAX_TAG_BYTES;

    static GapMark ofEvent(Outgoing.Content event) {
        return new GapMark(List.of(Glob.quote(event.tag())), 1, viaOf(event));
    }

    static GapMark ofPatterns(List<String> patterns, Outgoing.Content entry) {
        return new GapMark(patterns, 0, viaOf(entry));
    }

    /** What no bridge could have written counts as a gap for every tag. */
    static GapMark read(JsonValue json) {
        List<String> patterns = readStringList(json, "patterns");
        int chars = patterns.stream().mapToInt(String::length).sum();
        String via = readString(json, "via", "");
        return chars == 0 || chars > MAX_CHARS || !via.matches("[0-9a-f,]{0,1024}")
                ? new GapMark(List.of("*"), 0, "")
                : new GapMark(patterns, readLong(json, "count", 0), via);
    }

    Outgoing.Content content(Subjects subjects) {
        String json = mapBuilder()
                .put(
                        "patterns",
                        new JsonValue(patterns.stream().map(JsonValue::new).toList()))
                .put("count", count)
                .put("via", via)
                .toJson();
        return new Outgoing.Content("a gap", subjects.gaps(), new Headers(), Payload.wrap(json.getBytes(UTF_8)));
    }

    Gap gap() {
        return new Gap(Gap.Cause.BRIDGED, count > 0 ? OptionalLong.of(count) : OptionalLong.empty());
    }

    private static String viaOf(Outgoing.Content entry) {
        return MessageHeaders.decode(entry.headers()).getOrDefault(dev.sluice.Headers.VIA, "");
    }
}
