package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.Io;
import dev.sluice.syntax.Text;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.Executor;

/** Reaches one of the ports of a Salt with {@code ipc_mode: tcp}. */
record PortConnector(String host, int port) implements Connector {
    @Override
    public String describe() {
        return Text.escape(host) + ":" + port;
    }

    @Override
    public boolean isNetwork() {
        return true;
    }

    @Override
    public List<SocketAddress> resolve(Io io) throws UnknownHostException {
        return Connector.lookUp(host, port);
    }

    @Override
    public Channel newChannel(Io io, Executor workers) {
        Channel channel = io.newTcpChannel();
        // Salt has no heartbeat, so only the kernel can notice a peer that has vanished.
        channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        return channel;
    }

    @Override
    public SluiceException explainFailure(Throwable cause) {
        return new SluiceException(
                SluiceException.Reason.UNREACHABLE,
                "cannot connect to Salt at " + describe() + ": " + Text.escape(String.valueOf(cause.getMessage()))
                        + "; check that it runs with ipc_mode: tcp, and the ports pub and pull",
                cause);
    }
}
