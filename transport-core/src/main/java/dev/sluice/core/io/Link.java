package dev.sluice.core.io;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import java.nio.ByteBuffer;
import java.util.function.Function;

/** One connection. It belongs to one loop, and never calls its receiver from inside a write or a close. */
public interface Link {
    /** Takes all the bytes at once, without blocking; what the socket has no room for is copied. Any thread may call. */
    void write(ByteBuffer bytes);

    /** Writes the first {@code count} buffers as one. */
    void write(ByteBuffer[] parts, int count);

    /** The bytes written that the socket has not taken yet. */
    int backlog();

    /** Stops reading. Called from {@link Receiver#onBytes}, it also keeps the bytes that are left unread there. */
    void pause();

    /** Offers the kept bytes again, even if there are none, and reads on unless the receiver pauses anew. */
    void resume();

    /** Pauses, finds out who the peer is, moves to the loop, and goes on with the receiver that the function makes. */
    void handOver(Loop loop, Function<Peer, Receiver> successor);

    /** Stops receiving, and closes once the peer can read all that was written, or at the deadline. */
    void finish(long timeoutNanos);

    /** Closes now. */
    void close();

    /** Whether the peer could vanish without the kernel telling us, so that silence means a cut. */
    boolean needsHeartbeat();

    /** This end's backend and granted buffer sizes. */
    Status.Socket socket();

    /** Where the other end is, for people. */
    String describe();

    /** What a link tells its owner, on the link's loop. */
    interface Receiver {
        /** Comes first. */
        void onOpen();

        /** Reads all the bytes, unless it pauses or closes the link. The buffer is only lent. */
        void onBytes(ByteBuffer bytes);

        /** The backlog has gone. */
        void onDrained();

        /** A write has failed, so the peer is gone. What it sent can still be read for a moment. */
        default void onWriteFailed() {}

        /** Comes last, once. */
        void onClosed(SluiceException cause);
    }
}
