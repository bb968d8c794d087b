package dev.sluice.salt;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.Transport;
import dev.sluice.client.Client;
import dev.sluice.core.net.NettyCheck;
import dev.sluice.core.net.NettyThreadLocals;
import dev.sluice.core.net.Sockets;
import dev.sluice.core.net.UnixSocketConnector;
import dev.sluice.syntax.Address;
import java.util.List;
import java.util.Set;

/** Serves {@code salt:} addresses, as a client only. */
public final class SaltTransport implements Transport {
    /** For {@link java.util.ServiceLoader}. */
    public SaltTransport() {}

    @Override
    public Set<String> schemes() {
        return Set.of("salt");
    }

    @Override
    public Bus connect(Address address, Options options) {
        NettyCheck.require();
        return NettyThreadLocals.leavingNone(() -> connectClient(address, options));
    }

    private static Bus connectClient(Address address, Options options) {
        if (options.sslContext().isPresent()) {
            throw new IllegalArgumentException("Salt's event sockets have no TLS; leave the SSLContext out");
        }
        SaltConfig config = SaltConfig.of(address);
        var sockets =
                new Sockets(address.settings(), config.pub().isNetwork() ? 0 : UnixSocketConnector.DEFAULT_BUFFER);
        return Client.connect(
                config.address(), config.client(), options, client -> new SaltSession(client, config, sockets));
    }

    @Override
    public Hub bind(List<Address> addresses, Options options) {
        throw new SluiceException(
                SluiceException.Reason.UNSUPPORTED,
                "salt: is a client only, since Salt's master or minion is the hub; connect to it with Bus.connect,"
                        + " or bind a hub of your own at a unix:, tcp:// or tls:// address");
    }
}
