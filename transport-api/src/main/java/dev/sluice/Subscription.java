package dev.sluice;

/** A live subscription. */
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
}
