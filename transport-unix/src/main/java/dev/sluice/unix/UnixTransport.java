package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.core.net.Binding;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.SocketTransport;
import dev.sluice.core.net.UnixSocketConnector;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Address;
import java.util.Set;
import java.util.function.Function;

/** Serves {@code unix:DIRECTORY}. Programs reach it through {@link Bus} and {@link Hub}, never directly. */
public final class UnixTransport extends SocketTransport {
    /** For the service loader. */
    public UnixTransport() {}

    @Override
    public Set<String> schemes() {
        return Set.of("unix");
    }

    @Override
    protected Set<String> settingNames(Address address) {
        return Set.of("pullMode", "pubMode", "pullGroup", "pubGroup");
    }

    @Override
    protected int defaultBuffer() {
        return UnixSocketConnector.DEFAULT_BUFFER;
    }

    @Override
    protected Function<Role, Connector> connectors(Address address, Options options) {
        BusDirectory directory = BusDirectory.of(address);
        return role -> new UnixConnector(directory.socket(role));
    }

    @Override
    protected Binding listen(Address address, Options options, Binding.Site site) {
        return new UnixBinder(BusDirectory.of(address), address.settings(), site).bind(address.toString());
    }
}
