package dev.sluice.core.net;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Transport;
import dev.sluice.client.Client;
import dev.sluice.client.ClientSettings;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.session.NativeSession;
import dev.sluice.core.wire.Role;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** A transport that adds only addressing and sockets to the engine. One hub serves the addresses of all of them. */
public abstract class SocketTransport implements Transport {
    /** Makes a transport. */
    protected SocketTransport() {}

    /** The settings that an address takes beyond the engine's. */
    protected abstract Set<String> settingNames(Address address);

    /** The socket buffer to ask for where none is set; zero leaves that to the system. */
    protected abstract int defaultBuffer();

    /** Whether the address is served with the options' {@code SSLContext}, if they have one. */
    protected boolean usesTls(Address address) {
        return false;
    }

    /** Checks a client's address, and says how each role is reached. */
    protected abstract Function<Role, Connector> connectors(Address address, Options options);

    /** Binds an address on the caller's thread. If it throws, the hub closes whatever sockets it had opened. */
    protected abstract Binding listen(Address address, Options options, Binding.Site site);

    @Override
    public final Bus connect(Address address, Options options) {
        NettyCheck.require();
        return NettyThreadLocals.leavingNone(() -> connectClient(address, options));
    }

    private Bus connectClient(Address address, Options options) {
        checkNames(address);
        checkTls(options, usesTls(address));
        ClientSettings config = ClientSettings.of(address.settings());
        Function<Role, Connector> connectors = connectors(address, options);
        var sockets = new Sockets(address.settings(), defaultBuffer());
        Map<Role, Dialer> dialers = Map.of(
                Role.PULL, sockets.dialer(connectors.apply(Role.PULL), config.connectTimeout()),
                Role.PUB, sockets.dialer(connectors.apply(Role.PUB), config.connectTimeout()));
        boolean direct =
                address.settings().choice("dispatch", "workers", "direct").equals("direct");
        String shown = Text.escape(address.toString());
        return Client.connect(
                shown,
                config,
                options,
                client -> new NativeSession(
                        client,
                        direct ? sockets.directLoops(client) : sockets.clientLoops(client),
                        shown,
                        UUID.randomUUID(),
                        role -> Objects.requireNonNull(dialers.get(role))));
    }

    @Override
    public final Hub bind(List<Address> addresses, Options options) {
        NettyCheck.require();
        NonBlocking.refuseWait("a new hub");
        return NettyThreadLocals.leavingNone(() -> SocketHub.bind(addresses, options));
    }

    /** A context that nothing uses would leave its owner believing that the traffic is encrypted. */
    static void checkTls(Options options, boolean used) {
        if (options.sslContext().isPresent() && !used) {
            throw new IllegalArgumentException(
                    "an SSLContext is given, but no address uses it; write tls://, or leave it out");
        }
    }

    /** Hub and client accept each other's settings, so that one address string serves both. */
    final void checkNames(Address address) {
        var names = new HashSet<>(settingNames(address));
        names.addAll(ClientSettings.names());
        names.addAll(HubConfig.NAMES);
        names.addAll(Sockets.NAMES);
        names.addAll(List.of("loops", "dispatch"));
        address.settings().requireKnown(names);
    }
}
