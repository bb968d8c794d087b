package dev.sluice.tcp;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.net.Connector;
import dev.sluice.core.net.Io;
import dev.sluice.syntax.Text;
import io.netty.channel.Channel;
import io.netty.channel.ConnectTimeoutException;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Reaches a hub's port, and says why not. */
final class TcpConnector implements Connector {
    private final HostPort target;
    private final @Nullable Tls tls;

    /** Whether to try {@link NativeTls}. It belongs to the connection's loop. */
    private boolean mayBeNative = true;

    TcpConnector(HostPort target, @Nullable Tls tls) {
        this.target = target;
        this.tls = tls;
    }

    @Override
    public String describe() {
        return target.toString();
    }

    @Override
    public boolean isNetwork() {
        return true;
    }

    @Override
    public List<SocketAddress> resolve(Io io) throws UnknownHostException {
        if (tls != null) {
            tls.refresh();
        }
        return Connector.lookUp(target.host(), target.port());
    }

    @Override
    public Channel newChannel(Io io, Executor workers) {
        Channel channel = io.newTcpChannel();
        if (tls != null) {
            tls.secure(channel, workers, mayBeNative);
            if (tls.hasCaFile()) {
                channel.pipeline().addLast(new RevocationWatch(tls, workers));
            }
        }
        return channel;
    }

    /** The hub may have a key that only the JDK can check. If that fails too, the engine was not the cause. */
    @Override
    public boolean triesAnotherWay(SluiceException failure) {
        boolean ofTls = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(SSLException.class::isInstance);
        boolean again = ofTls && mayBeNative && tls != null && tls.hasNative();
        mayBeNative = !again;
        return again;
    }

    @Override
    public SluiceException explainFailure(Throwable cause) {
        String detail = Text.escape(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
        String advice;
        if (cause instanceof UnknownHostException) {
            advice = "the host is unknown (" + detail + "); check its spelling and the name service";
        } else if (cause instanceof ConnectTimeoutException) {
            advice = "nothing answered within connectTimeout; check the address and any firewall";
        } else if (detail.contains("refused")) {
            advice = "connection refused; start the hub";
        } else {
            advice = detail + "; check the address and the network";
        }
        return new SluiceException(Reason.UNREACHABLE, "cannot reach " + target + ": " + advice, cause);
    }

    @Override
    public @Nullable SluiceException explainCut(Throwable cause) {
        return tls == null ? null : tls.explain(cause);
    }
}
