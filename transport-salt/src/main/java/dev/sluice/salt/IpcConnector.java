package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.net.Io;
import dev.sluice.core.net.UnixSocketConnector;
import dev.sluice.syntax.Text;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reaches one of Salt's Unix sockets, and says why not. */
final class IpcConnector implements UnixSocketConnector {
    private final SocketDirectory directory;
    private final String side;

    /** The socket of the latest attempt. */
    private volatile Path socket;

    IpcConnector(SocketDirectory directory, String side) {
        this.directory = directory;
        this.side = side;
        this.socket = directory.path();
    }

    @Override
    public Path socket() {
        return socket;
    }

    @Override
    public List<SocketAddress> resolve(Io io) {
        socket = directory.socket(side);
        return UnixSocketConnector.super.resolve(io);
    }

    @Override
    public SluiceException explainFailure(Throwable cause) {
        if (cause instanceof SluiceException worded) {
            return worded;
        }
        String name = Text.quote(socket.toString());
        if (Files.notExists(socket)) {
            return new SluiceException(Reason.UNREACHABLE, "there is no socket " + name + "; start Salt", cause);
        }
        if (!Files.isWritable(socket)) {
            return new SluiceException(Reason.DENIED, "permission denied on " + name + "; run as Salt's user", cause);
        }
        String detail = Text.escape(String.valueOf(cause.getMessage()));
        if (UnixSocketConnector.isBacklogFull(cause)) {
            return new SluiceException(
                    Reason.TIMEOUT, "Salt is too busy to accept at " + name + ", or is suspended", cause);
        }
        if (REFUSES_WHEN_BUSY && cause instanceof ConnectException) {
            return new SluiceException(
                    Reason.UNREACHABLE,
                    name + " refuses connections: Salt is not running, or is too busy to accept",
                    cause);
        }
        return new SluiceException(
                Reason.UNREACHABLE,
                cause instanceof ConnectException
                        ? "Salt is not running: " + name + " is a stale socket; start Salt"
                        : "cannot connect to " + name + ": " + detail,
                cause);
    }
}
