package dev.sluice.core.wire;

import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a client says about a subscription. Its {@code count} is the events that it has received or knows it lost. */
public final class Requests {
    private Requests() {}

    /** Where a subscription starts. */
    public enum Start {
        /** At the present. */
        NOW,
        /** At the oldest event in the log. */
        OLDEST,
        /** After a stored cursor. */
        CURSOR,
        /** Where it was when its connection was cut. */
        RESUME,
        /** At the time whose milliseconds stand in place of the cursor's position. */
        TIME;

        private static final List<Start> CODES = List.of(NOW, OLDEST, CURSOR, RESUME, TIME);
    }

    /**
     * Opens or resumes a subscription.
     *
     * @param credit how many bytes of events the hub may start sending on this connection
     */
    public record Subscribe(
            int id, Start start, Cursor cursor, long count, long credit, Duration hold, List<String> patterns)
            implements Message {
        /** Reads the fields. */
        public static Subscribe read(ByteBuffer in) {
            int id = in.getInt();
            int start = Byte.toUnsignedInt(in.get());
            var cursor = new Cursor(in.getLong(), Wire.getCount(in));
            long count = Wire.getCount(in);
            long credit = Wire.getCount(in);
            Duration hold = Duration.ofMillis(Wire.getCount(in));
            var patterns = new ArrayList<String>();
            for (int left = Short.toUnsignedInt(in.getShort()); left > 0; left--) {
                patterns.add(Wire.getName(in, "pattern", Text.MAX_TAG_BYTES));
            }
            if (id == 0 || start >= Start.CODES.size() || patterns.isEmpty()) {
                throw Wire.violation("a subscription needs an id other than 0, a start from 0 to 4 and a pattern");
            }
            return new Subscribe(id, Start.CODES.get(start), cursor, count, credit, hold, List.copyOf(patterns));
        }

        @Override
        public int type() {
            return Wire.SUBSCRIBE;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id)
                    .put((byte) Start.CODES.indexOf(start))
                    .putLong(cursor.epoch())
                    .putLong(cursor.position());
            out.putLong(count).putLong(credit).putLong(hold.toMillis()).putShort((short) patterns.size());
            patterns.forEach(pattern -> Wire.putText(out, pattern));
        }
    }

    /**
     * Confirms what has arrived, and gives credit.
     *
     * @param position everything before this place has arrived
     * @param credit the new total for this connection
     * @param queued the events that have arrived and are not handled yet
     * @param oldestMillis when the hub accepted the oldest of them
     * @param republishes whether the subscription's consumer has ever published
     * @param handled everything before this place has been handled
     */
    public record Progress(
            int id,
            long position,
            long count,
            long credit,
            long queued,
            long oldestMillis,
            boolean republishes,
            long handled)
            implements Message {
        /** Reads the fields. */
        public static Progress read(ByteBuffer in) {
            int id = in.getInt();
            long position = Wire.getCount(in);
            return new Progress(
                    id,
                    position,
                    Wire.getCount(in),
                    Wire.getCount(in),
                    Wire.getCount(in),
                    in.getLong(),
                    in.get() != 0,
                    Math.max(0, Math.min(position, Wire.getAdded(in, position))));
        }

        @Override
        public int type() {
            return Wire.PROGRESS;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(id)
                    .putLong(position)
                    .putLong(count)
                    .putLong(credit)
                    .putLong(queued)
                    .putLong(oldestMillis);
            out.put((byte) (republishes ? 1 : 0));
            if (handled < position) {
                out.putLong(handled);
            }
        }
    }

    /**
     * Asks the hub to take this client's next events during a pause, because a consumer is waiting for them. It
     * replaces the last claim.
     *
     * @param pressure the pressure on that consumer's own bus; zero withdraws the claim
     * @param bytes how many bytes of events the claim covers
     */
    public record Claim(int pressure, long bytes) implements Message {
        /** Reads the fields. */
        public static Claim read(ByteBuffer in) {
            return new Claim(Byte.toUnsignedInt(in.get()), Wire.getCount(in));
        }

        @Override
        public int type() {
            return Wire.CLAIM;
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.put((byte) pressure).putLong(bytes);
        }
    }
}
