package dev.sluice.core.net;

import dev.sluice.SluiceException;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a client reaches one socket. */
public interface Connector {
    /** Every address of a host, for {@link #resolve}. */
    static List<SocketAddress> lookUp(String host, int port) throws UnknownHostException {
        return Stream.of(InetAddress.getAllByName(host))
                .<SocketAddress>map(address -> new InetSocketAddress(address, port))
                .toList();
    }

    /** Where it leads, for people. */
    String describe();

    /** Whether the peer could vanish unnoticed, as over TCP. */
    boolean isNetwork();

    /** Finds the addresses to try in turn, at least one, anew for each attempt. It runs on a worker, so it may block. */
    List<SocketAddress> resolve(Io io) throws IOException;

    /**
     * Makes an unconnected channel. A handler added here, such as TLS, sees all bytes in both directions.
     *
     * @param workers where a handler may run what could block
     */
    Channel newChannel(Io io, Executor workers);

    /** Words a failure to resolve or connect. It runs on a worker. The reason {@code TIMEOUT} means "busy, try again". */
    SluiceException explainFailure(Throwable cause);

    /** Is told on the loop that an attempt failed, and says whether to make another at once, before anyone hears of it. */
    default boolean triesAnotherWay(SluiceException failure) {
        return false;
    }

    /** Words a failure of an open connection, if it can do better than "the connection was cut". It must not block. */
    default @Nullable SluiceException explainCut(Throwable cause) {
        return null;
    }
}
