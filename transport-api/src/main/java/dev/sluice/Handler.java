package dev.sluice;

import org.slf4j.LoggerFactory;

/**
 * Receives one subscription's deliveries, one at a time and in order, never on an I/O thread. It may block, and may call
 * the bus. Whatever it throws is logged, and delivery goes on. It has the context class loader of the code that
 * subscribed. A bus runs up to 1,024 handlers at once, and further ones wait for one of those to return.
 */
@FunctionalInterface
public interface Handler {
    /** Takes the next event. */
    void onEvent(Event event) throws Exception;

    /** Is told that events were lost at this place. By default it logs a warning. */
    default void onGap(Gap gap) throws Exception {
        LoggerFactory.getLogger(Handler.class)
                .warn(
                        "A subscription lost {} events ({}); override Handler.onGap to act on that",
                        gap.lost().isPresent() ? gap.lost().getAsLong() : "an unknown number of",
                        gap.cause());
    }

    /**
     * Is told, last of all, that the subscription has ended although nobody closed it: a new hub refused it (see
     * {@link SubscribeOptions#retryWhenRefused}), its executor rejected it, or the bus failed. By default it logs an error.
     */
    default void onFailure(SluiceException cause) {
        LoggerFactory.getLogger(Handler.class).error("A subscription has ended: {}", cause.getMessage());
    }
}
