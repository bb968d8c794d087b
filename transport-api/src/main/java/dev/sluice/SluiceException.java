package dev.sluice;

import org.jspecify.annotations.Nullable;

/** Any failure of the bus. The reason is for programs; the message names the cause, the limit and the remedy. */
public final class SluiceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Reason reason;

    /** Makes an exception with no cause. */
    public SluiceException(Reason reason, String message) {
        this(reason, message, null);
    }

    /** Makes an exception. */
    public SluiceException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** The kind of failure. */
    public Reason reason() {
        return reason;
    }

    /** The kinds of failure. Later versions may add kinds. */
    public enum Reason {
        /** No hub answers at the address, or the connection was cut. */
        UNREACHABLE,
        /** The address is another hub's, or cannot be bound. */
        CANNOT_BIND,
        /** File modes, certificates or the hub's rules forbid it. */
        DENIED,
        /** The peer does not speak this protocol, or broke it. */
        PROTOCOL,
        /** The payload is over {@code maxEventSize}. */
        TOO_LARGE,
        /** The hub has too many connections or subscriptions. */
        LIMIT,
        /** No room came free in the publisher's queue; the event was not queued. */
        QUEUE_FULL,
        /** The deadline passed. */
        TIMEOUT,
        /** The waiting thread was interrupted. */
        INTERRUPTED,
        /** Nobody can say whether the hub accepted the event, or the server ran the request. It is not sent again. */
        OUTCOME_UNKNOWN,
        /** A payload cannot be read, a value is not of the type asked for, or a cursor was tampered with. */
        MALFORMED,
        /** This transport or platform cannot do that. */
        UNSUPPORTED,
        /** The bus, hub or subscription is closed. */
        CLOSED,
        /** An internal failure, such as running out of memory, has closed the bus or hub. */
        FAILED,
        /** A handler under {@code dispatch=direct} made a call that would have had to wait. The call did nothing. */
        WOULD_BLOCK,
        /** Nobody was there to take the request, so it was not run. */
        NO_SERVER,
        /** The server's responder threw. */
        SERVER_FAILED
    }
}
