package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.core.client.Client;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.client.Mailbox;
import dev.sluice.core.client.Redial;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The connection to Salt's pub socket. It is never paused, since a subscriber that stops reading swells or stalls Salt.
 * Its state belongs to the reader loop, and any thread may call its methods.
 */
final class PubSide {
    final Redial redial;

    private final Loop loop;
    private final Fanout fanout;
    private final Consumer<Framing> onFraming;
    private @Nullable Link current;

    /** The last argument is told the framing of each connection, before any of its events is delivered. */
    PubSide(Client client, Dialer dialer, Runnable onChange, Consumer<Framing> onFraming) {
        this.loop = client.reader();
        this.fanout = new Fanout(client.config().window(), client.notices());
        this.onFraming = onFraming;
        this.redial = new Redial(loop, dialer, Connection::new, onChange);
    }

    void subscribe(Mailbox mailbox) {
        var route = new Fanout.Route(mailbox);
        loop.execute(() -> fanout.add(route));
    }

    void unsubscribe(Mailbox mailbox) {
        loop.execute(() -> fanout.remove(mailbox));
    }

    CompletableFuture<Void> stop(long timeoutNanos) {
        return redial.stop(timeoutNanos, () -> {
            if (current != null) {
                current.close(); // There is nothing to finish, and Salt may never answer a half-close.
            }
        });
    }

    private final class Connection implements Link.Receiver {
        private final Link link;
        private final FrameReader reader = new FrameReader(fanout);
        private @Nullable SluiceException broken;

        Connection(Link link) {
            this.link = link;
        }

        @Override
        public void onOpen() {
            current = link;
            fanout.onConnected();
            redial.onUp();
        }

        @Override
        public void onBytes(ByteBuffer bytes) {
            try {
                if (reader.framing() == null && bytes.hasRemaining()) {
                    onFraming.accept(FrameReader.detect(bytes));
                }
                reader.feed(bytes);
            } catch (SluiceException e) {
                broken = e;
                link.close();
            }
        }

        @Override
        public void onDrained() {}

        @Override
        public void onClosed(SluiceException cause) {
            current = null;
            fanout.onCut();
            redial.onDown(broken != null ? broken : cause);
            redial.onClosed(link);
        }
    }
}
