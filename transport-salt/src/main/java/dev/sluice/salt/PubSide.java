package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.client.Reconnector;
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
    final Reconnector reconnector;

    private final Loop loop;
    private final Fanout fanout;
    private final Consumer<Framing> onFraming;
    private @Nullable Link current;

    /** The last argument is told the framing of each connection, before any of its events is delivered. */
    PubSide(Client client, Loop reader, Dialer dialer, Runnable onChange, Consumer<Framing> onFraming) {
        this.loop = reader;
        this.fanout = new Fanout(client);
        this.onFraming = onFraming;
        this.reconnector = new Reconnector(loop, dialer, Connection::new, onChange);
    }

    void subscribe(DeliveryQueue queue) {
        var route = new Fanout.Route(queue);
        loop.execute(() -> fanout.add(route));
    }

    void unsubscribe(DeliveryQueue queue) {
        loop.execute(() -> fanout.remove(queue));
    }

    CompletableFuture<Void> stop(long timeoutNanos) {
        return reconnector.stop(timeoutNanos, () -> {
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
            reconnector.onUp();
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
            reconnector.onDown(broken != null ? broken : cause);
            reconnector.onClosed(link);
        }
    }
}
