package dev.sluice;

import java.time.Duration;

/** A live subscription. A server and a watch of presence are held in the same way, and have an empty cursor. */
public interface Subscription extends AutoCloseable {
    /**
     * The place up to which everything has been handled or polled. Unlike {@link Event#cursor} it also moves past events
     * that do not match, so it stays fresh under a quiet pattern. It is empty on a transport that keeps no log.
     */
    String cursor();

    /**
     * Ends the subscription and drops what it has queued. It does not wait for a handler that is running, so
     * {@link #cursor} may still stand before that handler's event.
     */
    @Override
    void close();

    /**
     * Closes as {@link #close} does, and then waits for a handler that is running, without interrupting it. When this
     * returns, the handler will not run again and {@link #cursor} is final. A handler that calls this does not wait for
     * itself. It needs {@link Capability#CLOSE_AND_WAIT}.
     *
     * @throws SluiceException on timeout or interrupt; the subscription is closed even so, and this may be called again
     */
    default void closeAndWait(Duration timeout) {
        throw Capability.CLOSE_AND_WAIT.unsupported();
    }
}
