package dev.sluice.bench.contender;

import dev.sluice.Payload;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** A running bus: its hub or server in another process, and one connected publisher. It is used by one thread. */
public interface Contender {
    /** A tag of the usual length, for the measurements in which tags play no part. */
    String TAG = "job/20260101120000123456/ret/agent-00042";

    /** Connects one more client, and returns when its subscription to a family of {@link Tags} is live. */
    void subscribe(String family, Receiver receiver) throws Exception;

    /** Publishes an encoded payload, which may wait in a buffer until {@link #push}. The array never changes. */
    void publish(String tag, byte[] payload) throws IOException;

    /** Encodes a map and publishes it. */
    default void publish(String tag, Map<String, ?> data) throws IOException {
        publish(tag, Payload.of(data).toByteArray());
    }

    /** The character between the parts of a tag. */
    default char separator() {
        return '/';
    }

    /** Connects another publisher to the same hub or server. The limits have room for only one. */
    default Contender anotherPublisher() throws Exception {
        throw new UnsupportedOperationException("this contender has only one publisher");
    }

    /** Connects one more client, which shows the reader the tag of each request of a family, and replies with its payload. */
    default void serveEchoes(String family, Consumer<String> tagReader) throws Exception {
        throw new UnsupportedOperationException("this contender has no requests");
    }

    /** Sends a request, and waits for its reply. */
    default Payload request(String tag, byte[] payload) throws InterruptedException {
        throw new UnsupportedOperationException("this contender has no requests");
    }

    /** Sends what is buffered, since the publisher is about to wait. Most clients need no telling. */
    default void push() throws IOException {}

    /** Waits until the hub has acknowledged all that was pushed, and throws if it refused any. Not every bus acknowledges. */
    default void awaitAcknowledged() throws IOException {}

    /** Takes one subscriber's events, one at a time. */
    interface Receiver {
        /** Takes a tag and a payload, which are on the heap and may be kept. */
        void onEvent(String tag, Payload payload);

        /** Is told that the subscriber has lost events or its connection. */
        void onFailure(String cause);
    }
}
