package dev.sluice.core.net;

import dev.sluice.SluiceException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueDomainSocketChannel;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** An I/O backend. */
public enum Io {
    /** Linux's own. */
    EPOLL,
    /** That of macOS. */
    KQUEUE,
    /** The JDK's, which needs no native library. */
    NIO;

    /** Shading renames this property, and can do so here only while its name is a string by itself. */
    private static final String WORKDIR_PROPERTY = "io.netty.native.workdir";

    private static final AtomicBoolean FALLBACK_TOLD = new AtomicBoolean();

    /** Picks the backend that the {@code io} setting names. Choosing {@code nio} loads no native library. */
    static Io choose(String setting) {
        boolean auto = setting.equals("auto");
        // Netty's kqueue cannot name the user at the other end of a Unix socket, and the JDK can.
        if (setting.equals("nio") || (auto && !System.getProperty("os.name", "").startsWith("Linux"))) {
            return NIO;
        }
        Io wanted = setting.equals("kqueue") ? KQUEUE : EPOLL;
        Throwable cause = wanted == EPOLL ? Epoll.unavailabilityCause() : KQueue.unavailabilityCause();
        if (cause == null) {
            return wanted;
        }
        String why = wanted + " is not available here (" + cause + ")";
        if (!auto) {
            throw new SluiceException(SluiceException.Reason.UNSUPPORTED, why + "; use io=auto or io=nio", cause);
        }
        if (FALLBACK_TOLD.compareAndSet(false, true)) {
            LoggerFactory.getLogger("dev.sluice.io")
                    .warn(
                            "Falling back to nio: {}. Set io=nio to accept that, or -D{} to a directory that allows executables",
                            why,
                            WORKDIR_PROPERTY);
        }
        return NIO;
    }

    /** Makes an unconnected Unix socket. */
    Channel newUnixChannel() {
        return switch (this) {
            case EPOLL -> new EpollDomainSocketChannel();
            case KQUEUE -> new KQueueDomainSocketChannel();
            case NIO -> new NioDomainSocketChannel();
        };
    }

    /** Makes an unconnected TCP socket. */
    public Channel newTcpChannel() {
        return switch (this) {
            case EPOLL -> new EpollSocketChannel();
            case KQUEUE -> new KQueueSocketChannel();
            case NIO -> new NioSocketChannel();
        };
    }

    /** A Unix socket's address, of the one class that this backend takes. */
    public SocketAddress unixAddress(Path path) {
        return this == NIO ? UnixDomainSocketAddress.of(path) : new DomainSocketAddress(path.toString());
    }

    IoHandlerFactory handlers() {
        return switch (this) {
            case EPOLL -> EpollIoHandler.newFactory();
            case KQUEUE -> KQueueIoHandler.newFactory();
            case NIO -> NioIoHandler.newFactory();
        };
    }

    /** Linux doubles each size for its own bookkeeping. The JDK takes that out again, and Netty's epoll does not. */
    int granted(Channel channel, ChannelOption<Integer> option) {
        return channel.config().getOption(option) / (this == EPOLL ? 2 : 1);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
