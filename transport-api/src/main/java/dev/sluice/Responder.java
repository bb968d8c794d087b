package dev.sluice;

import org.slf4j.LoggerFactory;

/**
 * Answers a server's requests, never on an I/O thread. Up to 256 requests are answered at once, in no fixed order, so it
 * must be thread-safe. It may block, and may call the bus.
 */
@FunctionalInterface
public interface Responder {
    /**
     * Returns the reply. Whatever it throws reaches the requester, with its class and message, as
     * {@link SluiceException.Reason#SERVER_FAILED}. The request's cursor is empty.
     */
    Payload respond(Event request) throws Exception;

    /** Is told that the server has ended although nobody closed it: a new hub refused it, or the bus failed. */
    default void onFailure(SluiceException cause) {
        LoggerFactory.getLogger(Responder.class).error("A server has ended: {}", cause.getMessage());
    }
}
