package dev.sluice.core.wire;

import dev.sluice.Presence;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;

/** The frames of presence, which all travel on pub connections. Each begins with the id that the client gave its watch. */
public final class PresenceFrames {
    public static final int WATCH = 0xC0;
    public static final int UNWATCH = 0xC1;
    public static final int NOT_WATCHING = 0xC2;
    public static final int PRESENT = 0xC3;
    public static final int SNAPSHOT = 0xC4;
    public static final int JOIN = 0xC5;
    public static final int LEAVE = 0xC6;

    private static final List<Presence.Departure> DEPARTURES =
            List.of(Presence.Departure.CUT, Presence.Departure.GOODBYE, Presence.Departure.TIMEOUT);

    private PresenceFrames() {}

    /** Whether a frame's type is one of these. */
    public static boolean includes(int type) {
        return type >= WATCH && type <= LEAVE;
    }

    /**
     * Tells of one client, as {@code PRESENT}, {@code JOIN} or {@code LEAVE}.
     *
     * @param how how it left; it is sent only in {@code LEAVE}
     */
    public record Entry(int type, int watch, Presence client, Presence.Departure how) implements Message {
        /** Reads the fields. A way of leaving that this version does not know counts as a cut. */
        public static Entry read(int type, ByteBuffer in) {
            int watch = in.getInt();
            long id = in.getLong();
            Instant since = Instant.ofEpochMilli(in.getLong());
            boolean self = in.get() != 0;
            byte[] sender = Wire.getBytes(in);
            int how = type == LEAVE ? Byte.toUnsignedInt(in.get()) : 0;
            var client = new Presence(id, Envelope.decodeSender(sender, 0, sender.length), since, self);
            return new Entry(type, watch, client, DEPARTURES.get(how < DEPARTURES.size() ? how : 0));
        }

        @Override
        public void putBody(ByteBuffer out) {
            out.putInt(watch).putLong(client.id()).putLong(client.since().toEpochMilli());
            CallFrames.putSender(out.put((byte) (client.self() ? 1 : 0)), client.sender());
            if (type == LEAVE) {
                out.put((byte) DEPARTURES.indexOf(how));
            }
        }
    }
}
