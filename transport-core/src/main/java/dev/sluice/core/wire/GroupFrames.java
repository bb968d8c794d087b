package dev.sluice.core.wire;

import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.runtime.DeadLetters;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** What a hub and a group's member say to each other on the pub connection. Each frame starts with the client's id for it. */
public final class GroupFrames {
    public static final int JOIN = 0xA0;
    public static final int JOINED = 0xA1;
    public static final int REFUSED = 0xA2;
    public static final int LEAVE = 0xA3;
    public static final int WORK = 0xA4;
    public static final int LOSS = 0xA5;
    public static final int ANSWER = 0xA6;
    public static final int RECALL = 0xA7;
    public static final int PUBLISHES = 0xA8;
    public static final int DELETE = 0xA9;
    public static final int DELETED = 0xAA;

    private GroupFrames() {}

    /** Whether a frame's type is in the range that groups have. */
    public static boolean includes(int type) {
        return type >> 4 == JOIN >> 4;
    }

    /**
     * Joins a group, and makes it if there is none.
     *
     * @param subscribe the patterns, the hold, where a new group starts, and as its credit the most bytes in flight. To
     *     resume, its cursor has the hub's last epoch, and its count is the group's id
     * @param linger how long the group goes on holding publishers after this member is cut off, if it was the last
     */
    public record Join(Requests.Subscribe subscribe, Membership membership, Duration linger) implements Message {
        /** Reads the fields. */
        public static Join read(ByteBuffer in) {
            Requests.Subscribe subscribe = Requests.Subscribe.read(in);
            if (subscribe.start() == Requests.Start.TIME) {
                throw Wire.violation("a group cannot start at a time");
            }
            try {
                Membership membership = Membership.of(Wire.getName(in, "group's name", Membership.MAX_NAME_BYTES))
                        .withMaxInFlight(in.getInt())
                        .withAckTimeout(Duration.ofMillis(in.getLong()))
                        .withBackoff(Duration.ofMillis(in.getLong()));
                return new Join(
                        subscribe,
                        in.get() != 0 ? membership.ordered() : membership,
                        Duration.ofMillis(Wire.getCount(in)));
            } catch (IllegalArgumentException e) {
                throw Wire.violation(String.valueOf(e.getMessage()));
            }
        }

        @Override
        public int type() {
            return JOIN;
        }

        @Override
        public void putBody(ByteBuffer out) {
            subscribe.putBody(out);
            Wire.putText(out, membership.group());
            out.putInt(membership.maxInFlight()).putLong(membership.ackTimeout().toMillis());
            out.putLong(membership.backoff().toMillis());
            out.put((byte) (membership.isOrdered() ? 1 : 0)).putLong(linger.toMillis());
        }
    }

    /**
     * The client is a member.
     *
     * @param group tells the group from every other that has had its name
     */
    public record Joined(int id, long group) implements Message {
        /** Reads the fields. */
        public static Joined read(ByteBuffer in) {
            return new Joined(in.getInt(), Wire.getCount(in));
        }

        @Override
        public int type() {
            return JOINED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).putLong(group);
        }
    }

    /** A join or a deletion is refused, or a membership has ended. */
    public record Refused(int id, SluiceException reason) implements Message {
        /** Reads the fields. */
        public static Refused read(ByteBuffer in) {
            return new Refused(in.getInt(), Wire.getFailure(in));
        }

        @Override
        public int type() {
            return REFUSED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id);
            Wire.putFailure(out, reason);
        }
    }

    /**
     * A piece of one event. The first piece of an event abandons any that has not arrived whole.
     *
     * @param key names the event in the answer
     */
    public record Work(int id, long key, int attempt, boolean first, ByteBuffer bytes) implements Message {
        /** The most bytes of an event in one frame. */
        public static final int MAX_BYTES = Wire.MAX_CONTROL_FRAME - 15;

        /** Reads the fields. The bytes are only lent. */
        public static Work read(ByteBuffer in) {
            return new Work(in.getInt(), in.getLong(), Byte.toUnsignedInt(in.get()), in.get() != 0, in);
        }

        @Override
        public int type() {
            return WORK;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).putLong(key).put((byte) attempt).put((byte) (first ? 1 : 0));
            out.put(bytes);
        }
    }

    /** A gap, which is answered like an event. */
    public record Loss(int id, long key, Gap gap) implements Message {
        private static final List<Gap.Cause> CAUSES = List.of(
                Gap.Cause.OVERRUN,
                Gap.Cause.CURSOR_TOO_OLD,
                Gap.Cause.OTHER_HUB,
                Gap.Cause.HUB_RESTARTED,
                Gap.Cause.UNREADABLE,
                Gap.Cause.BRIDGED);

        /** Reads the fields. */
        public static Loss read(ByteBuffer in) {
            return new Loss(in.getInt(), in.getLong(), getGap(in));
        }

        /** Reads a gap. A cause that this version does not know is still a gap. */
        public static Gap getGap(ByteBuffer in) {
            int code = Byte.toUnsignedInt(in.get());
            long lost = in.getLong();
            return new Gap(
                    code < CAUSES.size() ? CAUSES.get(code) : Gap.Cause.DISCONNECTED,
                    lost < 0 ? OptionalLong.empty() : OptionalLong.of(lost));
        }

        /** Writes a gap. */
        public static void putGap(ByteBuffer out, Gap gap) {
            out.put((byte) CAUSES.indexOf(gap.cause())).putLong(gap.lost().orElse(-1));
        }

        @Override
        public int type() {
            return LOSS;
        }

        @Override
        public void putBody(ByteBuffer out) {
            putGap(out.putInt(id).putLong(key), gap);
        }
    }

    /** What became of an event at a member. */
    public enum Outcome {
        /** The handler returned. */
        HANDLED,
        /** The handler threw. */
        FAILED,
        /** The member gives it back untried. */
        RETURNED;

        private static final List<Outcome> CODES = List.of(HANDLED, FAILED, RETURNED);
    }

    /** A member's answer for one event or gap. Only a failure has an error. */
    public record Answer(int id, long key, Outcome outcome, String error) implements Message {
        /** Reads the fields. */
        public static Answer read(ByteBuffer in) {
            int id = in.getInt();
            long key = in.getLong();
            int code = Byte.toUnsignedInt(in.get());
            if (code >= Outcome.CODES.size()) {
                throw Wire.violation("an answer has the outcome " + code + " but must have 0 to 2");
            }
            Outcome outcome = Outcome.CODES.get(code);
            return new Answer(id, key, outcome, outcome == Outcome.FAILED ? DeadLetters.asError(Wire.getText(in)) : "");
        }

        @Override
        public int type() {
            return ANSWER;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).putLong(key).put((byte) Outcome.CODES.indexOf(outcome));
            if (outcome == Outcome.FAILED) {
                Wire.putText(out, error);
            }
        }
    }

    /** Deletes a group. */
    public record Delete(int id, String group) implements Message {
        /** Reads the fields. */
        public static Delete read(ByteBuffer in) {
            return new Delete(in.getInt(), Wire.getName(in, "group's name", Membership.MAX_NAME_BYTES));
        }

        @Override
        public int type() {
            return DELETE;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id);
            Wire.putText(out, group);
        }
    }

    /** There is no such group any more. */
    public record Deleted(int id, boolean existed) implements Message {
        /** Reads the fields. */
        public static Deleted read(ByteBuffer in) {
            return new Deleted(in.getInt(), in.get() != 0);
        }

        @Override
        public int type() {
            return DELETED;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id).put((byte) (existed ? 1 : 0));
        }
    }
}
