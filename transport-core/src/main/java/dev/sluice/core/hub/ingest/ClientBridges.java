package dev.sluice.core.hub.ingest;

import dev.sluice.Headers;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.client.BridgeStep;
import dev.sluice.client.PatternShape;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.wire.BridgeFrames;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.GapRecord;
import dev.sluice.core.wire.Message;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What one client's bridges may do under the present rules. They reach only the names of the client's own identity. */
final class ClientBridges {
    private static final List<Glob> EVERYTHING = List.of(Glob.compile("*"));

    private final BridgeTable table;
    private final Appender appender;
    private final ClientIdentity client;
    private final String who;

    /** The access from which the names were read. */
    private @Nullable Access compiled;

    private List<Glob> names = List.of();

    ClientBridges(BridgeTable table, Appender appender, ClientIdentity client) {
        this.table = table;
        this.appender = appender;
        this.client = client;
        this.who = client.key().who();
    }

    /** The failure of a step that is not taken. Its bridge claims again, and so learns why. */
    static SluiceException notTaken() {
        return new SluiceException(
                SluiceException.Reason.CLOSED, "the step is not the next one under a claim that holds; claim again");
    }

    Message answer(BridgeFrames.Claim request, Access access) {
        String name = request.claim().name();
        if (!mayUse(name, access)) {
            return new BridgeFrames.Refused(request.id(), access.denied("run the bridge " + Text.quote(name)));
        }
        try {
            return new BridgeFrames.Granted(request.id(), table.claim(who, request.claim()));
        } catch (SluiceException refusal) {
            return new BridgeFrames.Refused(request.id(), refusal);
        }
    }

    /** Whether the step was taken earlier, and has been sent again after a cut. */
    boolean hasTaken(BridgeStep step) {
        return table.stateOf(who, step).hasTaken(step);
    }

    boolean mayTake(BridgeStep step, Access access) {
        return table.stateOf(who, step).isNext(step) && mayUse(step.claim().name(), access);
    }

    /** Takes a step if it is still the next, and says whether it was. */
    boolean take(BridgeStep step) {
        return table.take(who, step);
    }

    /**
     * Takes a step that has no event, or whose event is refused, and appends the gap for what is missing.
     *
     * @param admits says whether a gap of this size may be appended now
     * @return false if the step must wait
     */
    boolean takeWithoutEvent(
            BridgeStep step, String tag, Map<String, String> headers, Access access, IntPredicate admits) {
        GapRecord gap = gapOf(step, tag, access);
        if (gap != null) {
            String via = headers.get(Headers.VIA);
            byte[] sender = Envelope.encode(client.sender(), via == null ? Map.of() : Map.of(Headers.VIA, via));
            byte[] gapTag = gap.tag();
            if (!admits.test(Envelope.HEADER + sender.length + gapTag.length)) {
                return false;
            }
            appender.append(sender, ByteBuffer.wrap(gapTag), 0, gapTag.length, 0);
        }
        return take(step);
    }

    /** There is none if the client could have published none of the missing events. */
    private static @Nullable GapRecord gapOf(BridgeStep step, String tag, Access access) {
        if (step.kind() == BridgeStep.Kind.CURSOR) {
            return null;
        }
        boolean single = step.kind() != BridgeStep.Kind.GAP;
        List<String> patterns = single ? List.of(Glob.quote(tag)) : step.patterns();
        List<PatternShape> shapes = patterns.stream().map(PatternShape::of).toList();
        List<String> rules = allowed(access, Rule.Action.PUBLISH).stream()
                .map(Glob::toString)
                .filter(rule -> shapes.stream().anyMatch(PatternShape.of(rule)::overlaps))
                .toList();
        return rules.isEmpty() ? null : new GapRecord(single, patterns, rules);
    }

    private boolean mayUse(String name, Access access) {
        if (!access.equals(compiled)) {
            compiled = access;
            names = allowed(access, Rule.Action.BRIDGE);
        }
        return names.stream().anyMatch(allowed -> allowed.matches(name));
    }

    private static List<Glob> allowed(Access access, Rule.Action action) {
        return Objects.requireNonNullElse(access.patternsFor(action), EVERYTHING);
    }
}
