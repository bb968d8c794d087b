package dev.sluice.tcp;

import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.core.net.Binding;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.Io;
import dev.sluice.core.net.SocketTransport;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Address;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.net.SocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** The client's side of the TCP transport, with a name service that the test controls. */
final class ResolvingTransport extends SocketTransport {
    private final TcpTransport real = new TcpTransport();
    private final Supplier<List<SocketAddress>> nameService;
    private final boolean fromTargetPort;

    /** With {@code fromTargetPort}, each socket gets the port that it dials as its own, as the system may do by chance. */
    ResolvingTransport(Supplier<List<SocketAddress>> nameService, boolean fromTargetPort) {
        this.nameService = nameService;
        this.fromTargetPort = fromTargetPort;
    }

    Bus connect(String address, Options options) {
        return connect(Address.parse(address, options.settings()), options);
    }

    @Override
    public Set<String> schemes() {
        return real.schemes();
    }

    @Override
    protected Set<String> settingNames(Address address) {
        return real.settingNames(address);
    }

    @Override
    protected int defaultBuffer() {
        return real.defaultBuffer();
    }

    @Override
    protected Function<Role, Connector> connectors(Address address, Options options) {
        return real.connectors(address, options).andThen(Resolved::new);
    }

    @Override
    protected Binding listen(Address address, Options options, Binding.Site site) {
        return real.listen(address, options, site);
    }

    private final class Resolved implements Connector {
        private final Connector connector;

        Resolved(Connector connector) {
            this.connector = connector;
        }

        @Override
        public String describe() {
            return connector.describe();
        }

        @Override
        public boolean isNetwork() {
            return true;
        }

        @Override
        public List<SocketAddress> resolve(Io io) {
            return nameService.get();
        }

        @Override
        public Channel newChannel(Io io, Executor workers) {
            Channel channel = connector.newChannel(io, workers);
            if (fromTargetPort) {
                channel.pipeline().addLast(new FromTargetPort());
            }
            return channel;
        }

        @Override
        public SluiceException explainFailure(Throwable cause) {
            return connector.explainFailure(cause);
        }
    }

    private static final class FromTargetPort extends ChannelOutboundHandlerAdapter {
        @Override
        public void connect(
                ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise promise)
                throws Exception {
            super.connect(context, remote, remote, promise);
        }
    }
}
