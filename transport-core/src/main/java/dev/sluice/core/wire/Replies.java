package dev.sluice.core.wire;

import dev.sluice.Gap;
import dev.sluice.SluiceException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a hub says about a subscription. */
public final class Replies {
    private Replies() {}

    /**
     * The subscription is live.
     *
     * @param position where its events start
     * @param gap why an unknown number of events are missing before that, if any are
     */
    public record Subscribed(int id, long position, Gap.@Nullable Cause gap) implements Message {
        private static final List<Gap.Cause> CAUSES =
                List.of(Gap.Cause.CURSOR_TOO_OLD, Gap.Cause.OTHER_HUB, Gap.Cause.HUB_RESTARTED, Gap.Cause.UNREADABLE);

        /** The code of every other cause. No version gives it a meaning, so it reads as an unknown one. */
        private static final int OTHER_CAUSE = 0xFF;

        /** Reads the fields. A cause that this version does not know is still a gap. */
        public static Subscribed read(ByteBuffer in) {
            int id = in.getInt();
            long position = Wire.getCount(in);
            int code = Byte.toUnsignedInt(in.get());
            Gap.Cause gap = code == 0 ? null : code <= CAUSES.size() ? CAUSES.get(code - 1) : Gap.Cause.DISCONNECTED;
            return new Subscribed(id, position, gap);
        }

        @Override
        public int type() {
            return Wire.SUBSCRIBED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            int code = gap == null ? 0 : CAUSES.contains(gap) ? CAUSES.indexOf(gap) + 1 : OTHER_CAUSE;
            out.putInt(id).putLong(position).put((byte) code);
        }
    }

    /** The subscription was refused; with id 0, the request for the status was. */
    public record Rejected(int id, SluiceException reason) implements Message {
        /** Reads the fields. */
        public static Rejected read(ByteBuffer in) {
            return new Rejected(in.getInt(), Wire.getFailure(in));
        }

        @Override
        public int type() {
            return Wire.REJECTED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id);
            Wire.putFailure(out, reason);
        }
    }

    /**
     * Every matching event before a position has been sent.
     *
     * @param probe whether the hub wants a progress report at once
     */
    public record Mark(int id, long position, boolean probe) implements Message {
        /** Reads the fields. */
        public static Mark read(ByteBuffer in) {
            return new Mark(in.getInt(), Wire.getCount(in), in.get() != 0);
        }

        @Override
        public int type() {
            return Wire.MARK;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).putLong(position).put((byte) (probe ? 1 : 0));
        }
    }

    /**
     * The stream jumps to a position, abandoning any event that is partly sent.
     *
     * @param count the matching events before that position; the client lost those that it has not counted
     */
    public record GapFrame(int id, long position, long count) implements Message {
        /** Reads the fields. */
        public static GapFrame read(ByteBuffer in) {
            return new GapFrame(in.getInt(), Wire.getCount(in), Wire.getCount(in));
        }

        @Override
        public int type() {
            return Wire.GAP;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).putLong(position).putLong(count);
        }
    }

    /** Something about a live subscription that its client should log. */
    public record Warning(int id, String text) implements Message {
        /** Reads the fields. */
        public static Warning read(ByteBuffer in) {
            return new Warning(in.getInt(), Wire.getText(in));
        }

        @Override
        public int type() {
            return Wire.WARNING;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id);
            Wire.putText(out, text);
        }
    }

    /** A piece of the encoded status. */
    public record StatusPart(boolean last, ByteBuffer bytes) implements Message {
        /** Reads the fields. The bytes are only lent. */
        public static StatusPart read(ByteBuffer in) {
            return new StatusPart(in.get() != 0, in);
        }

        @Override
        public int type() {
            return Wire.STATUS;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.put((byte) (last ? 1 : 0)).put(bytes);
        }
    }
}
