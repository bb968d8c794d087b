package dev.sluice.core.net;

import dev.sluice.Status;
import dev.sluice.client.Client;
import dev.sluice.core.client.ClientLoops;
import dev.sluice.core.client.Dialer;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.syntax.Settings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** The backend and buffer sizes of one bus or hub, and the way to its loops. */
public final class Sockets {
    /** The names of the settings. */
    public static final Set<String> NAMES = Set.of("io", "sndbuf", "rcvbuf");

    private static final int MAX_BUFFER = 1 << 29;
    private static final int SMALLEST_DEFAULT_BUFFER = 8 << 10;

    private final Io io;
    private final int sndbuf;
    private final int rcvbuf;
    private final int defaultBuffer;
    private final AddressRanking ranking = new AddressRanking();
    private final AtomicBoolean clampTold = new AtomicBoolean();

    /**
     * Reads the settings, and loads the backend.
     *
     * @param defaultBuffer what to ask for where no size is set; zero leaves that to the system
     */
    public Sockets(Settings settings, int defaultBuffer) {
        this.sndbuf = (int) settings.size("sndbuf", 0, 1, MAX_BUFFER);
        this.rcvbuf = (int) settings.size("rcvbuf", 0, 1, MAX_BUFFER);
        this.defaultBuffer = defaultBuffer;
        this.io = Io.choose(settings.choice("io", "auto", "epoll", "kqueue", "nio"));
        // The JDK's logging reads the time-zone file on first use, which kills a loop that is out of descriptors.
        Objects.requireNonNull(ZoneId.systemDefault());
    }

    /** The backend. */
    public Io io() {
        return io;
    }

    /** Starts or shares a client's loops, which its session must release. Whatever its tasks throw there closes it. */
    public ClientLoops clientLoops(Client client) {
        return SharedLoops.acquire(io, client.executor(), logOf(client), client::onFatal);
    }

    /** Starts loops for one client alone, whose handlers run on the reader. */
    ClientLoops directLoops(Client client) {
        LoopPair pair = LoopPair.start(io, "direct");
        return pair.lend(true, client.executor(), logOf(client), client::onFatal, pair::end);
    }

    private static RateLimitedLog logOf(Client client) {
        return new RateLimitedLog("client", new SerialExecutor(client.executor()));
    }

    /** Dials an endpoint on the loops of {@link #clientLoops}. */
    public Dialer dialer(Connector connector, Duration timeout) {
        return new SocketDialer(this, connector, ranking, timeout);
    }

    /** The receive buffer to ask for, or zero. */
    int rcvbuf() {
        return rcvbuf > 0 ? rcvbuf : defaultBuffer;
    }

    void configure(Channel channel) {
        ChannelConfig config = channel.config();
        config.setAllocator(NettyMemory.POOL);
        // A failed write must not discard what can still be read, and only the link may close the descriptor.
        config.setAutoClose(false);
        config.setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        config.setOption(ChannelOption.TCP_NODELAY, true);
        askForBuffer(config, ChannelOption.SO_SNDBUF, sndbuf > 0 ? sndbuf : defaultBuffer);
        askForBuffer(config, ChannelOption.SO_RCVBUF, rcvbuf());
    }

    /** Linux clamps a size that is too large, but macOS refuses it with ENOBUFS, so we halve it until it fits. */
    static void askForBuffer(ChannelConfig config, ChannelOption<Integer> option, int bytes) {
        int size = bytes;
        while (size > 0) {
            try {
                config.setOption(option, size);
                return;
            } catch (ChannelException refused) {
                size = size / 2 < SMALLEST_DEFAULT_BUFFER ? 0 : size / 2;
            }
        }
    }

    /** What the system granted. The first time that is less than was set, it says so. */
    Status.Socket granted(Channel channel, RateLimitedLog notices) {
        var socket = new Status.Socket(
                io.toString(),
                io.granted(channel, ChannelOption.SO_SNDBUF),
                io.granted(channel, ChannelOption.SO_RCVBUF));
        if ((socket.sndbuf() < sndbuf || socket.rcvbuf() < rcvbuf) && clampTold.compareAndSet(false, true)) {
            warnIfClamped(notices, "sndbuf", sndbuf, socket.sndbuf(), "net.core.wmem_max");
            warnIfClamped(notices, "rcvbuf", rcvbuf, socket.rcvbuf(), "net.core.rmem_max");
        }
        return socket;
    }

    private static void warnIfClamped(RateLimitedLog notices, String name, int asked, int granted, String sysctl) {
        if (granted < asked) {
            notices.warn(name + " is " + asked + " bytes but the system granted " + granted + "; raise the sysctl "
                    + sysctl + " (kern.ipc.maxsockbuf on macOS and FreeBSD)");
        }
    }
}
