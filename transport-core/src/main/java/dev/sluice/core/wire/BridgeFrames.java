package dev.sluice.core.wire;

import dev.sluice.SluiceException;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeState;
import dev.sluice.client.BridgeStep;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The frames by which a bridge claims its name on a pull connection, and the fields of its steps. */
public final class BridgeFrames {
    public static final int CLAIM_BRIDGE = 0x90;
    public static final int BRIDGE_GRANTED = 0x91;
    public static final int BRIDGE_REFUSED = 0x92;

    private static final List<BridgeStep.Kind> KINDS =
            List.of(BridgeStep.Kind.EVENT, BridgeStep.Kind.CURSOR, BridgeStep.Kind.GAP, BridgeStep.Kind.LOST_EVENT);

    private BridgeFrames() {}

    /** A claim. Its answer repeats the id, which the client chooses. */
    public record Claim(int id, BridgeClaim claim) implements Message {
        /** Reads the fields. */
        public static Claim read(ByteBuffer in) {
            return new Claim(in.getInt(), getClaim(in));
        }

        @Override
        public int type() {
            return CLAIM_BRIDGE;
        }

        @Override
        public void putBody(ByteBuffer out) {
            putClaim(out.putInt(id), claim);
        }
    }

    /** The name's state after a claim. */
    public record Granted(int id, BridgeState state) implements Message {
        /** Reads the fields. */
        public static Granted read(ByteBuffer in) {
            return new Granted(
                    in.getInt(), new BridgeState(in.getLong(), Wire.getCount(in), Wire.getCount(in), getCursor(in)));
        }

        @Override
        public int type() {
            return BRIDGE_GRANTED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).putLong(state.holder()).putLong(state.generation()).putLong(state.number());
            Wire.putText(out, state.cursor());
        }
    }

    /** Why a claim changed nothing. */
    public record Refused(int id, SluiceException reason) implements Message {
        /** Reads the fields. */
        public static Refused read(ByteBuffer in) {
            return new Refused(in.getInt(), Wire.getFailure(in));
        }

        @Override
        public int type() {
            return BRIDGE_REFUSED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            Wire.putFailure(out.putInt(id), reason);
        }
    }

    /** No step takes more bytes than this. */
    static int maxSize(BridgeStep step) {
        int chars = step.claim().name().length() + step.cursor().length();
        return 32 + 3 * chars + (step.patterns().isEmpty() ? 0 : 2 * BridgeStep.MAX_PATTERN_BYTES);
    }

    static void putStep(ByteBuffer out, BridgeStep step) {
        putClaim(out.put((byte) (1 + KINDS.indexOf(step.kind()))), step.claim());
        Wire.putText(out.putLong(step.number()), step.cursor());
        out.put((byte) step.patterns().size());
        step.patterns().forEach(pattern -> Wire.putText(out, pattern));
    }

    static BridgeStep getStep(ByteBuffer in) {
        int kind = Byte.toUnsignedInt(in.get());
        if (kind < 1 || kind > KINDS.size()) {
            throw Wire.violation("a bridge's step is of the unknown kind " + kind);
        }
        return new BridgeStep(KINDS.get(kind - 1), getClaim(in), Wire.getCount(in), getCursor(in), getPatterns(in));
    }

    private static List<String> getPatterns(ByteBuffer in) {
        List<String> patterns = new ArrayList<>();
        int bytes = 0;
        for (int left = Byte.toUnsignedInt(in.get()); left > 0; left--) {
            String pattern = Wire.getName(in, "pattern", Text.MAX_TAG_BYTES);
            bytes += 1 + pattern.getBytes(StandardCharsets.UTF_8).length;
            patterns.add(pattern);
        }
        if (bytes > BridgeStep.MAX_PATTERN_BYTES) {
            throw Wire.violation(
                    "a gap's patterns take " + bytes + " bytes and the limit is " + BridgeStep.MAX_PATTERN_BYTES);
        }
        return patterns;
    }

    private static void putClaim(ByteBuffer out, BridgeClaim claim) {
        Wire.putText(out, claim.name());
        out.putLong(claim.holder()).putLong(claim.generation());
    }

    private static BridgeClaim getClaim(ByteBuffer in) {
        return new BridgeClaim(Wire.getName(in, "bridge's name", Wire.MAX_NAME), in.getLong(), Wire.getCount(in));
    }

    private static String getCursor(ByteBuffer in) {
        if (in.mark().getShort() == 0) {
            return "";
        }
        return Wire.getName(in.reset(), "cursor", BridgeStep.MAX_CURSOR_BYTES);
    }
}
