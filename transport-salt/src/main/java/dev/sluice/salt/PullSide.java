package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Client;
import dev.sluice.client.PublishQueue;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.client.Reconnector;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The connection to Salt's pull socket. Salt acknowledges nothing, so an event counts as accepted once the kernel has its
 * whole frame. The link belongs to the writer loop, and any thread may call the methods.
 */
final class PullSide {
    /** A cut leaves the outcome of a whole batch unknown, so a batch is no larger than speed requires. */
    private static final int BATCH_BYTES = 16 << 10;

    final Reconnector reconnector;

    private final Client client;
    private final PublishQueue queue;
    private final Framing framing;
    private final Signal signal;
    private @Nullable Link current;
    private volatile @Nullable SluiceException wrongFraming;
    private volatile @Nullable SluiceException wrongSocket;

    PullSide(Client client, Loop writer, Dialer dialer, Framing framing, Runnable onChange) {
        this.client = client;
        this.queue = client.publishQueue();
        this.framing = framing;
        this.signal = new Signal(writer, this::pump);
        this.reconnector = new Reconnector(writer, dialer, Connection::new, () -> {
            signal.raise();
            onChange.run();
        });
    }

    void wake() {
        signal.raise();
    }

    /** Why no event can be sent now, other than that Salt is away. */
    @Nullable
    SluiceException refusal() {
        SluiceException denial = reconnector.standing().denial();
        if (denial != null) {
            return denial;
        }
        return wrongSocket != null ? wrongSocket : wrongFraming;
    }

    /** A prefixed pub socket proves a prefixed pull socket; a bare one proves nothing. */
    void onPubFraming(Framing seen) {
        if (seen == Framing.BARE || framing == Framing.PREFIXED) {
            wrongFraming = null;
        } else if (wrongFraming == null) {
            String problem = "framing is bare, but this Salt sends prefixed frames and drops bare ones in silence, so"
                    + " whatever was sent to it is lost; connect with framing=prefixed";
            wrongFraming = new SluiceException(Reason.PROTOCOL, problem);
            client.warn("Refusing to publish: " + problem);
            signal.raise();
        }
    }

    CompletableFuture<Void> stop(long timeoutNanos) {
        return reconnector.stop(timeoutNanos, () -> {
            // With a backlog the link gets until the deadline to finish its frame.
            if (current != null && current.backlog() == 0) {
                current.close();
            }
            current = null;
        });
    }

    /**
     * Settles the batch before and writes the next. A link that has just closed drops a write and reports its close in a
     * task that is queued already, so a batch may only be settled by the next run.
     */
    private void pump() {
        Link link = current;
        SluiceException refusal = refusal();
        if (refusal != null) {
            queue.settle(queue.end(), refusal);
        } else if (link != null && link.backlog() == 0) {
            queue.settle(queue.sent(), null);
            long end = queue.end();
            if (queue.first() < end) {
                link.write(ByteBuffer.wrap(nextBatch(end)));
                signal.raise();
            }
        }
    }

    private byte[] nextBatch(long end) {
        var batch = new ByteArrayOutputStream();
        long index = queue.first();
        for (; index < end && batch.size() < BATCH_BYTES; index++) {
            batch.writeBytes(framing.frame(queue.tag(index), queue.payload(index)));
        }
        queue.setSent(index);
        return batch.toByteArray();
    }

    private final class Connection implements Link.Receiver {
        private final Link link;

        Connection(Link link) {
            this.link = link;
        }

        @Override
        public void onOpen() {
            current = link;
            reconnector.onUp();
        }

        @Override
        public void onBytes(ByteBuffer bytes) {
            if (wrongSocket == null && bytes.hasRemaining()) {
                wrongSocket = new SluiceException(
                        Reason.PROTOCOL,
                        link.describe()
                                + " sends data, which Salt's pull socket never does; check whether pub and pull are swapped");
                client.warn("Refusing to publish: " + wrongSocket.getMessage());
                signal.raise();
            }
            bytes.position(bytes.limit());
        }

        @Override
        public void onDrained() {
            signal.raise();
        }

        @Override
        public void onClosed(SluiceException cause) {
            current = null;
            queue.settle(
                    queue.sent(),
                    new SluiceException(
                            Reason.OUTCOME_UNKNOWN,
                            "being written when the connection ended, so the outcome is unknown: "
                                    + cause.getMessage()));
            reconnector.onDown(cause);
            reconnector.onClosed(link);
        }
    }
}
