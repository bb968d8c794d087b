package dev.sluice.tcp;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.core.net.Binding;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.SocketTransport;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;

/** Serves {@code tcp://} and {@code tls://}. Programs reach it through {@link Bus} and {@link Hub}, never directly. */
public final class TcpTransport extends SocketTransport {
    private static final Duration FILE_CHECK_PAUSE = Duration.ofSeconds(1);

    /** For the service loader. */
    public TcpTransport() {}

    @Override
    public Set<String> schemes() {
        return Set.of("tcp", "tls");
    }

    @Override
    protected Set<String> settingNames(Address address) {
        return usesTls(address) ? Set.of("insecure", "cert", "key", "ca", "clientAuth") : Set.of("insecure");
    }

    @Override
    protected boolean usesTls(Address address) {
        return address.scheme().equals("tls");
    }

    @Override
    protected int defaultBuffer() {
        return 0;
    }

    @Override
    protected Function<Role, Connector> connectors(Address address, Options options) {
        HostPort target = HostPort.parse(address);
        if (target.port() == 0) {
            throw new IllegalArgumentException(
                    "a client cannot connect to port 0; use the port that the hub reports once it is bound");
        }
        Tls tls = usesTls(address) ? Tls.forClient(target, address.settings(), options) : null;
        return role -> new TcpConnector(target, tls);
    }

    @Override
    protected Binding listen(Address address, Options options, Binding.Site site) {
        HostPort local = HostPort.parse(address);
        boolean insecure = address.settings().flag("insecure");
        Tls tls = usesTls(address) ? Tls.forHub(local, address.settings(), options) : null;
        try {
            InetAddress host = InetAddress.getByName(local.host());
            if (!host.isLoopbackAddress() && !insecure && (tls == null || !tls.verifiesPeers())) {
                throw new IllegalArgumentException(local + " is beyond loopback and asks for no client certificate,"
                        + " so anyone who reaches it could publish and subscribe; use tls:// with cert, key and ca,"
                        + " or set insecure=true");
            }
            var entrance = new TcpEntrance(tls, options.sslContext().isPresent());
            var bound = (InetSocketAddress) site.listen(entrance, new InetSocketAddress(host, local.port()));
            if (tls != null && options.sslContext().isEmpty()) {
                // An expired certificate gets only a warning, since its renewal needs no restart.
                tls.refresh();
                site.watch(FILE_CHECK_PAUSE, tls::refresh);
            }
            return new Binding(local.withPort(bound.getPort()).toString(), () -> {});
        } catch (IOException e) {
            throw new SluiceException(SluiceException.Reason.CANNOT_BIND, "cannot bind " + local + ": " + whyNot(e), e);
        }
    }

    private static String whyNot(IOException failure) {
        String detail = Text.escape(String.valueOf(failure.getMessage()));
        if (failure instanceof UnknownHostException) {
            return "the host is unknown (" + detail + "); check its spelling";
        }
        if (detail.contains("in use")) {
            return "the port is already in use; stop what listens there, or use another";
        }
        return detail + "; the host must be this machine, and a port below 1024 needs privileges";
    }
}
