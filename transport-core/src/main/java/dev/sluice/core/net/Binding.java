package dev.sluice.core.net;

import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;

/**
 * An address that a hub has bound.
 *
 * @param address how clients reach it
 * @param release frees what was taken beyond the sockets, after they have closed
 */
public record Binding(String address, Runnable release) {
    /** What a transport is given for binding. */
    public interface Site {
        /** The hub's backend. */
        Io io();

        /** Binds a socket and returns its real address. The hub closes it. */
        SocketAddress listen(Entrance entrance, SocketAddress address) throws IOException;

        /** Closes an entrance's socket before the hub ends. The connections that it accepted stay. */
        void unlisten(Entrance entrance);

        /**
         * Runs a check on a worker, with a pause before each run, until the hub closes. The check throws a
         * {@link dev.sluice.SluiceException} when the address is lost, which closes the hub as failed.
         */
        void watch(Duration pause, Runnable check);

        /** Adds a warning to the hub's log. */
        void warn(String text);
    }
}
