package dev.sluice.core.wire;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.UUID;

/** The frames that open and end a connection. */
public final class Greetings {
    private Greetings() {}

    /**
     * A client's first frame.
     *
     * @param epoch with {@code session}, what the last welcome on this role said; zero at first
     * @param settled how many of that session's events have a known outcome; sending goes on after them
     * @param features the bits of {@link Features}
     */
    public record Hello(
            Role role,
            UUID client,
            long epoch,
            long session,
            long settled,
            Duration peerTimeout,
            Status.Socket socket,
            String name,
            long features)
            implements Message {
        /** Reads the fields. */
        public static Hello read(ByteBuffer in) {
            Wire.checkGreeting(in);
            Role role = Role.of(in.get());
            UUID client = new UUID(in.getLong(), in.getLong());
            long epoch = in.getLong();
            long session = in.getLong();
            long settled = Wire.getCount(in);
            Duration peerTimeout = getMillis(in);
            int sndbuf = in.getInt();
            int rcvbuf = in.getInt();
            var socket = new Status.Socket(Wire.getName(in, "backend's name", Wire.MAX_NAME), sndbuf, rcvbuf);
            String name = Wire.getName(in, "name", Wire.MAX_NAME);
            return new Hello(
                    role, client, epoch, session, settled, peerTimeout, socket, name, Wire.getAdded(in, Features.NONE));
        }

        @Override
        public int type() {
            return Wire.HELLO;
        }

        @Override
        public void putBody(ByteBuffer out) {
            Wire.putGreeting(out);
            out.put((byte) role.code)
                    .putLong(client.getMostSignificantBits())
                    .putLong(client.getLeastSignificantBits());
            out.putLong(epoch).putLong(session).putLong(settled);
            putMillis(out, peerTimeout);
            out.putInt(socket.sndbuf()).putInt(socket.rcvbuf());
            Wire.putText(out, socket.io());
            Wire.putText(out, name);
            if (features != Features.NONE) {
                out.putLong(features);
            }
        }
    }

    /**
     * A hub's first frame.
     *
     * @param session on a pull connection, the run of event numbers that the hub keeps for this client
     * @param features the bits of {@link Features}
     * @param hubId the same on every connection to one hub; a hub without feature bits is known by its epoch
     */
    public record Welcome(
            long epoch,
            long session,
            int maxEventSize,
            long logSize,
            int maxSubscriptions,
            Duration peerTimeout,
            long features,
            long hubId)
            implements Message {
        /** Reads the fields. */
        public static Welcome read(ByteBuffer in) {
            Wire.checkGreeting(in);
            long epoch = in.getLong();
            var welcome = new Welcome(
                    epoch,
                    in.getLong(),
                    in.getInt(),
                    Wire.getCount(in),
                    in.getInt(),
                    getMillis(in),
                    Wire.getAdded(in, Features.NONE),
                    Wire.getAdded(in, epoch));
            if (welcome.maxEventSize < 1
                    || welcome.maxEventSize > Wire.MAX_EVENT
                    || welcome.logSize / 4 < welcome.maxEventSize) {
                throw Wire.violation("the hub claims a maxEventSize of "
                        + Integer.toUnsignedString(welcome.maxEventSize) + " with a logSize of " + welcome.logSize);
            }
            return welcome;
        }

        @Override
        public int type() {
            return Wire.WELCOME;
        }

        @Override
        public void putBody(ByteBuffer out) {
            Wire.putGreeting(out);
            out.putLong(epoch)
                    .putLong(session)
                    .putInt(maxEventSize)
                    .putLong(logSize)
                    .putInt(maxSubscriptions);
            putMillis(out, peerTimeout);
            if (features != Features.NONE) {
                out.putLong(features).putLong(hubId);
            }
        }
    }

    /** Either side's last frame, with the reason. */
    public record Bye(SluiceException reason) implements Message {
        /** Reads the fields. */
        public static Bye read(ByteBuffer in) {
            return new Bye(Wire.getFailure(in));
        }

        @Override
        public int type() {
            return Wire.BYE;
        }

        @Override
        public void putBody(ByteBuffer out) {
            Wire.putFailure(out, reason);
        }
    }

    private static Duration getMillis(ByteBuffer in) {
        return Duration.ofMillis(Integer.toUnsignedLong(in.getInt()));
    }

    private static void putMillis(ByteBuffer out, Duration duration) {
        out.putInt((int) Math.min(duration.toMillis(), 0xFFFFFFFFL));
    }
}
