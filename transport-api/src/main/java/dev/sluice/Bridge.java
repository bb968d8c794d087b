package dev.sluice;

import java.util.concurrent.CompletableFuture;

/**
 * Forwards events from one bus, the source, to another, the target. {@link Bus#bridgeTo} starts one. It outlasts cuts and
 * restarts of either hub, and logs whatever is lost. Thread-safe.
 */
public interface Bridge extends AutoCloseable {
    /**
     * A future that completes when the bridge first holds its name at the target and listens to the source. It fails with a
     * {@link SluiceException} if the bridge ends before that.
     */
    CompletableFuture<Void> whenLive();

    /**
     * A future that completes when the bridge is closed. It fails with a {@link SluiceException} if the bridge ends
     * otherwise: a hub refused it at its start, another bridge has claimed its name, or one of its buses has closed.
     */
    CompletableFuture<Void> whenEnded();

    /** How many of its events the target has confirmed. */
    long forwarded();

    /** How many events it knows to be lost, at the source or because the target refused them. A gap of unknown size adds none. */
    long lost();

    /**
     * Stops forwarding, without waiting. The events that it has queued stay in the target's publish queue, and both buses
     * stay open. The next bridge of this name goes on after the last event that the target has accepted.
     */
    @Override
    void close();
}
