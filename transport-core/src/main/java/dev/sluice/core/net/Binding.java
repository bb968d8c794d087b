package dev.sluice.core.net;

import java.io.IOException;
import java.net.SocketAddress;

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
    }
}
