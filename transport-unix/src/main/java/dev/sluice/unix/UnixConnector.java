package dev.sluice.unix;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.net.UnixSocketConnector;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Reaches one of a hub's two sockets, and says why not. */
record UnixConnector(Path socket, boolean refusesWhenBusy) implements UnixSocketConnector {
    UnixConnector(Path socket) {
        this(socket, REFUSES_WHEN_BUSY);
    }

    /** The backends report the same error in different ways, so the files are asked first. */
    @Override
    public SluiceException explainFailure(Throwable cause) {
        String name = BusDirectory.quote(socket);
        Path directory = Objects.requireNonNull(socket.getParent());
        try {
            if (!BusDirectory.isSocket(socket.toRealPath())) {
                return unreachable(name + " is not a socket; check the address", cause);
            }
        } catch (AccessDeniedException e) {
            return denied("the way to " + name + "; this user must be able to enter each directory on it", cause);
        } catch (NoSuchFileException e) {
            return Files.exists(directory)
                    ? unreachable("no hub is running: there is no socket " + name + "; start one", cause)
                    : unreachable(
                            "the directory " + BusDirectory.quote(directory)
                                    + " does not exist; check the address, or start a hub there",
                            cause);
        } catch (IOException e) {
            return unreachable(
                    BusDirectory.quote(directory)
                            + " is not a directory that can be read; a unix: address names the directory with the sockets",
                    e);
        }
        if (!Files.isWritable(socket)) {
            return denied(name + "; run as the hub's user, or let the hub set that socket's mode and group", cause);
        }
        if (UnixSocketConnector.isBacklogFull(cause)) {
            return busy(cause);
        }
        return cause instanceof ConnectException
                ? refused(new BusDirectory(directory).pid(), cause)
                : unreachable("cannot connect to " + name + ": " + Text.escape(cause.toString()), cause);
    }

    /** Asks the pid file where the error does not tell. Opening the lock file could drop the lock of a hub in this process. */
    private SluiceException refused(Path pidFile, Throwable cause) {
        String name = BusDirectory.quote(socket);
        if (refusesWhenBusy && Files.exists(pidFile)) {
            Optional<Long> pid = PidFile.read(pidFile);
            if (pid.isEmpty()) {
                return unreachable(name + " refuses connections: its hub has died, or is too busy to accept", cause);
            }
            if (pid.flatMap(ProcessHandle::of).isPresent()) {
                return busy(cause);
            }
        }
        return unreachable("no hub is running: " + name + " is a stale socket; start a hub, which replaces it", cause);
    }

    private SluiceException busy(Throwable cause) {
        return new SluiceException(
                Reason.TIMEOUT,
                "the hub at " + BusDirectory.quote(socket) + " is too busy to accept, or is suspended",
                cause);
    }

    private static SluiceException unreachable(String message, Throwable cause) {
        return new SluiceException(Reason.UNREACHABLE, message, cause);
    }

    private static SluiceException denied(String what, Throwable cause) {
        return new SluiceException(Reason.DENIED, "permission denied on " + what, cause);
    }
}
