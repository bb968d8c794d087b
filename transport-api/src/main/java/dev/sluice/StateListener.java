package dev.sluice;

import org.jspecify.annotations.Nullable;

/**
 * Follows a bus's connection. Calls come one at a time and in order, never on an I/O thread, and may use the bus. The
 * first may come before {@code connect} has returned it.
 */
@FunctionalInterface
public interface StateListener {
    /**
     * Is told of a change. A hub reports only {@link State#CLOSED}.
     *
     * @param cause what went wrong; null on connecting and on an ordinary close
     */
    void onChange(State state, @Nullable SluiceException cause);

    /** The state of a connection. Later versions may add states. */
    enum State {
        /** The hub has answered. */
        CONNECTED,
        /** The connection is cut, and the client is trying to restore it. */
        DISCONNECTED,
        /** Closed for good, by its owner or by a failure. */
        CLOSED
    }
}
