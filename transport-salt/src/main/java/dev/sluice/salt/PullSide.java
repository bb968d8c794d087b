package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.client.Client;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.client.Outbox;
import dev.sluice.core.client.Redial;
import dev.sluice.core.client.Slots;
import dev.sluice.core.io.Link;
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

    final Redial redial;

    private final Client client;
    private final Outbox outbox;
    private final Framing framing;
    private final Signal signal;
    private @Nullable Link current;
    private volatile @Nullable SluiceException wrongFraming;
    private volatile @Nullable SluiceException wrongSocket;

    PullSide(Client client, Dialer dialer, Framing framing, Runnable onChange) {
        this.client = client;
        this.outbox = client.outbox();
        this.framing = framing;
        this.signal = new Signal(client.writer(), this::pump);
        this.redial = new Redial(client.writer(), dialer, Connection::new, () -> {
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
        SluiceException denial = redial.standing().denial();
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
            client.notices().warn("Refusing to publish: " + problem);
            signal.raise();
        }
    }

    CompletableFuture<Void> stop(long timeoutNanos) {
        return redial.stop(timeoutNanos, () -> {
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
            outbox.settle(outbox.end(), refusal);
        } else if (link != null && link.backlog() == 0) {
            outbox.settle(outbox.sent(), null);
            long end = outbox.end();
            if (outbox.first() < end) {
                link.write(ByteBuffer.wrap(nextBatch(end)));
                signal.raise();
            }
        }
    }

    private byte[] nextBatch(long end) {
        Slots slots = outbox.slots();
        var batch = new ByteArrayOutputStream();
        long index = outbox.first();
        for (; index < end && batch.size() < BATCH_BYTES; index++) {
            batch.writeBytes(framing.frame(slots.tag(index), slots.payload(index)));
        }
        outbox.setSent(index);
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
            redial.onUp();
        }

        @Override
        public void onBytes(ByteBuffer bytes) {
            if (wrongSocket == null && bytes.hasRemaining()) {
                wrongSocket = new SluiceException(
                        Reason.PROTOCOL,
                        link.describe()
                                + " sends data, which Salt's pull socket never does; check whether pub and pull are swapped");
                client.notices().warn("Refusing to publish: " + wrongSocket.getMessage());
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
            outbox.settle(
                    outbox.sent(),
                    new SluiceException(
                            Reason.OUTCOME_UNKNOWN,
                            "being written when the connection ended, so the outcome is unknown: "
                                    + cause.getMessage()));
            redial.onDown(cause);
            redial.onClosed(link);
        }
    }
}
