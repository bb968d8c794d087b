package dev.sluice.core.client;

import dev.sluice.Payload;
import dev.sluice.Status;
import java.util.concurrent.CompletableFuture;

/** What a protocol adds to a client. Any thread may call, no method blocks, and loops complete the futures. */
public interface Session {
    /** Starts connecting, for good. The future has the outcome of the first attempt. */
    CompletableFuture<Void> start();

    /** Returns the payload to queue, or throws if it is known already that the event cannot be sent. */
    Payload prepare(String tag, Payload payload);

    /** Is told that the outbox has a new event of this many payload bytes. */
    void onQueued(int size);

    /** Is told that somebody is waiting for outcomes. */
    void onAwaited();

    /** Opens a subscription, and in time calls {@link Mailbox#onLive} or {@link Mailbox#fail}. It may throw at once. */
    void subscribe(Mailbox mailbox);

    /** Ends a subscription. */
    void unsubscribe(Mailbox mailbox);

    /** Asks for the hub's status. */
    CompletableFuture<Status> status();

    /** Why a wait may have been in vain, and what to do: the end of a message about a timeout. */
    String diagnosis();

    /** Closes the connections. The future completes when their sockets are closed, by the deadline at the latest. */
    CompletableFuture<Void> stop(long timeoutNanos);
}
