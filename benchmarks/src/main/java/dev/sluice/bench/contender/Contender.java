package dev.sluice.bench.contender;

import dev.sluice.Payload;
import java.io.IOException;
import java.util.Map;

/** A running bus: its hub or server in another process, and one connected publisher. It is used by one thread. */
public interface Contender {
    /** Every event's tag, 40 bytes long. */
    String TAG = "job/20260101120000123456/ret/agent-00042";

    /** Connects one more client, and returns when its subscription to the tag is live. */
    void subscribe(Receiver receiver) throws Exception;

    /** Publishes an encoded payload, which may wait in a buffer until {@link #push}. The array never changes. */
    void publish(byte[] payload) throws IOException;

    /** Encodes a map and publishes it. */
    default void publish(Map<String, ?> data) throws IOException {
        publish(Payload.of(data).toByteArray());
    }

    /** Sends what is buffered, since the publisher is about to wait. Most clients need no telling. */
    default void push() throws IOException {}

    /** Waits until the hub has acknowledged all that was pushed, and throws if it refused any. Not every bus acknowledges. */
    default void awaitAcknowledged() throws IOException {}

    /** Takes one subscriber's events, one at a time. */
    interface Receiver {
        /** Takes a payload whose bytes are on the heap and may be kept. */
        void onPayload(Payload payload);

        /** Is told that the subscriber has lost events or its connection. */
        void onFailure(String cause);
    }
}
