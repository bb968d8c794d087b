package dev.sluice.client;

import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Headers;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Decides which step, if any, each of a bridge's deliveries becomes. It belongs to the bridge's serial executor. */
final class StepMaker {
    private static final int ID_DIGITS = 16;

    private final ClientBridge bridge;
    private final StepQueue steps;
    private final String prefix;
    private final List<String> gapPatterns;

    /** It holds for the whole run, since a target that gets a new id has also forgotten the claim. */
    private final long targetId;

    private final String targetText;

    StepMaker(ClientBridge bridge, StepQueue steps) {
        this.bridge = bridge;
        this.steps = steps;
        this.prefix = bridge.options.prefix();
        this.targetId = bridge.target.session.hubId();
        this.targetText = HexFormat.of().toHexDigits(targetId);
        this.gapPatterns = PatternShape.widenedToFit(
                bridge.options.patterns().stream()
                        .map(pattern -> Glob.quote(prefix) + pattern)
                        .toList(),
                BridgeStep.MAX_PATTERN_BYTES);
    }

    void requireTwoHubs() {
        if (bridge.source.session.hubId() == targetId) {
            throw new SluiceException(
                    Reason.UNSUPPORTED,
                    "the bridge's source and target are one hub, and no event is forwarded to a hub that it has been"
                            + " through; give it two hubs");
        }
    }

    void onEvent(Event event) {
        Map<String, String> given = event.headers();
        String earlier = BridgeHeaders.via(given.getOrDefault(Headers.VIA, ""));
        if (earlier.contains(targetText)) {
            return;
        }
        if (isTooFar(earlier)) {
            bridge.onLost(1, Text.quote(event.tag()) + " has crossed " + BridgeStep.MAX_HOPS + " bridges, the limit");
            return;
        }
        String tag = prefix + event.tag();
        Map<String, String> headers = Headers.withoutReserved(given);
        try {
            Text.checkedLength("tag", tag, Text.MAX_TAG_BYTES);
            Headers.checked(headers);
        } catch (IllegalArgumentException malformed) {
            bridge.onLost(1, String.valueOf(malformed.getMessage()));
            steps.addGap(gapPatterns, viaAfter(earlier), event.cursor());
            return;
        }
        headers.putAll(viaAfter(earlier));
        headers.put(Headers.ORIGIN, BridgeHeaders.origin(given, event.sender()));
        steps.addEvent(tag, event.payload(), Collections.unmodifiableMap(headers), event.cursor());
    }

    /** Takes a gap, with the hubs from which earlier bridges have taken it. */
    void onGap(Gap gap, String via) {
        String earlier = BridgeHeaders.via(via);
        if (!earlier.contains(targetText) && !isTooFar(earlier)) {
            String cause = gap.cause().name().toLowerCase(Locale.ROOT).replace('_', ' ');
            bridge.onLost(gap.lost().orElse(0), "the source reports a gap (" + cause + ")");
            steps.addGap(gapPatterns, viaAfter(earlier), steps.cursor());
        }
    }

    /** Takes a gap before the first delivery, and the cursor there. */
    void onMissed(String cursor) {
        steps.addGap(gapPatterns, viaAfter(""), cursor);
    }

    private Map<String, String> viaAfter(String earlier) {
        long sourceId = bridge.source.session.hubId();
        if (sourceId == 0) {
            return earlier.isEmpty() ? Map.of() : Map.of(Headers.VIA, earlier);
        }
        String id = HexFormat.of().toHexDigits(sourceId);
        return Map.of(Headers.VIA, earlier.isEmpty() ? id : earlier + "," + id);
    }

    private static boolean isTooFar(String via) {
        return via.length() > (BridgeStep.MAX_HOPS - 1) * (ID_DIGITS + 1);
    }
}
