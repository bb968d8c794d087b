package dev.sluice;

import org.jspecify.annotations.Nullable;

/**
 * Follows a bus's connection. Calls come one at a time and in order, never on an I/O thread, and may use the bus. The
 * first may come before {@code connect} has returned it. They have the context class loader of the code that connected.
 */
@FunctionalInterface
public interface StateListener {
    /**
     * Is told of a change. A hub reports only {@link State#CLOSED}. A lazy client that has never been connected reports
     * {@link State#DISCONNECTED} with the reason why not, and again when that reason changes.
     *
     * @param cause what went wrong; null on connecting and on an ordinary close
     */
    void onChange(State state, @Nullable SluiceException cause);

    /** The state of a connection. Later versions may add states. */
    enum State {
        /** The hub has answered. */
        CONNECTED,
        /** There is no connection, and the client is trying to get one. */
        DISCONNECTED,
        /** Closed for good, by its owner or by a failure. */
        CLOSED
    }
}
