package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.core.io.Peer;
import dev.sluice.core.wire.Role;
import io.netty.channel.Channel;
import io.netty.channel.ServerChannel;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One listening socket of a hub. */
public interface Entrance {
    /** Makes the unbound channel. */
    ServerChannel newChannel(Io io);

    /** The roles that it serves. */
    Set<Role> roles();

    /** Whether a peer could vanish unnoticed, as over TCP. */
    boolean isNetwork();

    /** Where an accepted channel comes from, for people. */
    String describe(Channel accepted);

    /**
     * Adds handlers, such as TLS, to an accepted channel. It runs on a loop. The channel may later move to another.
     *
     * @param workers where a handler may run what could block
     */
    default void prepare(Channel accepted, Executor workers) {}

    /** Runs on the loop once the peer has said hello, and returns the rest of the work, which runs on a worker. */
    Supplier<Peer> identify(Channel accepted);

    /** Words a failure of an open connection, if it can do better than "the connection was cut". It must not block. */
    default @Nullable SluiceException explainCut(Throwable cause) {
        return null;
    }
}
