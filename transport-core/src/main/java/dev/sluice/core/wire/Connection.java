package dev.sluice.core.wire;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.Deadline;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** What every end of every connection does: frames, heartbeats and goodbyes. It belongs to its loop. */
public abstract class Connection implements Link.Receiver, FrameReader.Sink {
    private static final long GOODBYE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long MIN_BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int BEATS_PER_TIMEOUT = 4;

    protected final Link link;
    protected final Loop loop;

    private final FrameReader frames;
    private final Alarm heartbeat;
    private Duration peerTimeout = Duration.ZERO;
    private long beatNanos;
    private long silentNanos;
    private boolean paused;
    private @Nullable SluiceException ended;

    /** Makes a connection that, unless it is greeted already, expects a greeting first. */
    @SuppressWarnings("this-escape") // The reader and the alarm only store the reference.
    protected Connection(Link link, Loop loop, boolean greeted) {
        this.link = link;
        this.loop = loop;
        this.frames = new FrameReader(this, greeted);
        this.heartbeat = new Alarm(loop, this::beat);
    }

    /** Takes a control frame, and says whether its type belongs here. */
    protected abstract boolean onMessage(int type, ByteBuffer body);

    /** Is told once that nothing more will be read or sent. The socket may take a little longer to close. */
    protected abstract void onEnded(SluiceException cause, boolean peerSaidBye);

    /** Is told that the socket is closed. */
    protected void onGone() {}

    /** Is told how many bytes have come from the socket, before they are dealt with. */
    protected void onRead(int bytes) {}

    /** Goes on with what a pause interrupted, before any more bytes are read. */
    protected void onResumed() {}

    /** Is told that one read's bytes have been dealt with. */
    protected void onBatchEnd() {}

    /** Whether the silence is this side's own doing. */
    protected boolean excusesSilence() {
        return false;
    }

    @Override
    public void onEvents(int type, int subscription, ByteBuffer bytes) {
        throw unexpected(type);
    }

    @Override
    public void onDrained() {}

    @Override
    public final void onBytes(ByteBuffer bytes) {
        assert loop.inLoop();
        silentNanos = 0;
        try {
            if (paused) {
                paused = false;
                onResumed();
            } else {
                onRead(bytes.remaining());
            }
            frames.read(bytes);
        } catch (SluiceException violation) {
            sayBye(violation);
        }
        onBatchEnd();
    }

    @Override
    public final void onFrame(int type, ByteBuffer body) {
        if (type == Wire.BYE) {
            end(Greetings.Bye.read(body).reason(), true);
            link.close();
        } else if (type != Wire.PING && !onMessage(type, body) && type < Wire.FIRST_OPTIONAL) {
            throw unexpected(type);
        }
    }

    @Override
    public final void onClosed(SluiceException cause) {
        end(cause, false);
        onGone();
    }

    @Override
    public final boolean isReading() {
        return !paused && ended == null;
    }

    /** Whether it has ended. */
    public final boolean isEnded() {
        return ended != null;
    }

    /** Sends a control frame. This uses the loop's scratch buffer. */
    public final void send(Message message) {
        assert loop.inLoop();
        if (ended == null) {
            ByteBuffer out = loop.scratch();
            message.putFrame(out);
            link.write(out.flip());
        }
    }

    /** Tells the peer why, and closes. */
    public final void sayBye(SluiceException reason) {
        sayBye(reason, GOODBYE_NANOS);
    }

    /** Tells the peer why, and closes once it can read everything, or at the deadline. */
    public final void sayBye(SluiceException reason, long timeoutNanos) {
        if (ended == null) {
            send(new Greetings.Bye(reason));
            end(reason, false);
            link.finish(timeoutNanos);
        }
    }

    /** Stops reading until the link is resumed. */
    protected final void pause() {
        paused = true;
        link.pause();
    }

    /** Starts sending and expecting signs of life, if the link needs them. A timeout of zero expects none. */
    protected final void startHeartbeat(Duration ours, Duration theirs) {
        Duration shortest = theirs.isZero() || (!ours.isZero() && ours.compareTo(theirs) < 0) ? ours : theirs;
        if (link.needsHeartbeat() && !shortest.isZero()) {
            peerTimeout = ours;
            beatNanos = Math.max(MIN_BEAT_NANOS, shortest.toNanos() / BEATS_PER_TIMEOUT);
            heartbeat.ensure(beatNanos);
        }
    }

    /** Counts beats instead of reading the clock, so that a process that was suspended does not blame its peer. */
    private void beat() {
        if (!peerTimeout.isZero() && silentNanos >= peerTimeout.toNanos()) {
            String why =
                    "no byte came from " + link.describe() + " for " + Deadline.spell(peerTimeout) + " (peerTimeout)";
            end(new SluiceException(Reason.UNREACHABLE, why, new TimeoutException(why)), false);
            link.close();
            return;
        }
        silentNanos = excusesSilence() ? 0 : silentNanos + beatNanos;
        if (link.backlog() == 0) {
            send(new Message.Bare(Wire.PING));
        }
        heartbeat.ensure(beatNanos);
    }

    private void end(SluiceException cause, boolean peerSaidBye) {
        if (ended == null) {
            ended = cause;
            heartbeat.cancel();
            onEnded(cause, peerSaidBye);
        }
    }

    private static SluiceException unexpected(int type) {
        return Wire.violation("a frame of type " + type + " does not belong on this connection");
    }
}
