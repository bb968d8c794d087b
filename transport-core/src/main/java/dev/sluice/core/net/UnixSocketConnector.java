package dev.sluice.core.net;

import dev.sluice.syntax.Text;
import io.netty.channel.Channel;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;

/** What reaching a Unix socket takes, whoever listens there. */
public interface UnixSocketConnector extends Connector {
    /** The buffer to ask for where none is set. Unlike TCP's, a Unix socket's does not grow by itself. */
    int DEFAULT_BUFFER = 1 << 20;

    /** Whether this system refuses a connect to a full backlog just as one to a stale socket, as macOS and the BSDs do. */
    boolean REFUSES_WHEN_BUSY = !System.getProperty("os.name", "").startsWith("Linux");

    /** Whether a connect failed on a full backlog, which only the backends' messages tell. */
    static boolean isBacklogFull(Throwable cause) {
        String detail = String.valueOf(cause.getMessage());
        return detail.contains("(-11)") || detail.contains("temporarily unavailable");
    }

    /** The socket's file. */
    Path socket();

    @Override
    default String describe() {
        return Text.escape(socket().toString());
    }

    @Override
    default boolean isNetwork() {
        return false;
    }

    @Override
    default List<SocketAddress> resolve(Io io) {
        return List.of(io.unixAddress(socket()));
    }

    @Override
    default Channel newChannel(Io io, Executor workers) {
        return io.newUnixChannel();
    }
}
