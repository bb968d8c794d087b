package dev.sluice.unix;

import dev.sluice.SluiceException;
import dev.sluice.core.net.Binding;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Puts a hub's sockets in its directory, and takes them away again. Each is bound in a private directory, given its mode
 * and only then renamed into place. That also keeps Netty's close, which unlinks the name that it bound, from a successor's.
 */
final class UnixBinder {
    private static final int OTHERS_WRITE = 0b000_010_010;
    private static final int OWNER_ONLY = 0b111_000_000;

    private final BusDirectory directory;
    private final Map<Role, SocketAccess> access = new EnumMap<>(Role.class);

    /** Each socket that this hub put in place, with the identity of its file. */
    private final Map<Path, Object> placed = new HashMap<>();

    UnixBinder(BusDirectory directory, Settings settings) {
        this.directory = directory;
        for (Role role : Role.values()) {
            access.put(role, SocketAccess.of(settings, role));
        }
    }

    static SluiceException foreign(Path file) {
        return cannotBind(
                BusDirectory.quote(file)
                        + " is in the way and is not a hub's, so it was left alone; move it, or use another directory",
                null);
    }

    Binding bind(String address, Binding.Site site) {
        try {
            prepareDirectory();
            HubLock lock = HubLock.acquire(directory);
            try {
                placeSockets(site);
            } catch (IOException | RuntimeException e) {
                release(lock);
                throw e;
            }
            return new Binding(address, () -> release(lock));
        } catch (AccessDeniedException e) {
            throw new SluiceException(
                    SluiceException.Reason.DENIED,
                    "permission denied on " + Text.quote(String.valueOf(e.getFile()))
                            + "; run the hub as the directory's owner",
                    e);
        } catch (IOException e) {
            throw cannotBind(
                    "cannot bind in " + BusDirectory.quote(directory.path()) + ": " + Text.escape(e.toString()), e);
        }
    }

    private void prepareDirectory() throws IOException {
        Path path = directory.path();
        try {
            createPrivate(path);
            // Others whom a socket's mode lets in must be able to reach it.
            if (access.values().stream().anyMatch(socket -> (socket.mode() & ~OWNER_ONLY) != 0)) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
            }
        } catch (NoSuchFileException e) {
            throw cannotBind("the directory above " + BusDirectory.quote(path) + " does not exist; create it first", e);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(path)) {
                throw cannotBind(
                        BusDirectory.quote(path)
                                + " is not a directory; a unix: address names the directory for the sockets",
                        e);
            }
        }
        int mode = (Integer) Files.getAttribute(path, "unix:mode");
        if ((mode & OTHERS_WRITE) != 0) {
            throw cannotBind(
                    "others can write to " + BusDirectory.quote(path) + " (mode " + Integer.toOctalString(mode & 0xFFF)
                            + ") and so could replace the sockets; run chmod go-w on it, or use a directory inside it",
                    null);
        }
    }

    private void placeSockets(Binding.Site site) throws IOException {
        for (Role role : Role.values()) {
            Path socket = directory.socket(role);
            if (Files.exists(socket, LinkOption.NOFOLLOW_LINKS) && !BusDirectory.isSocket(socket)) {
                throw foreign(socket);
            }
        }
        clearNursery();
        createPrivate(directory.nursery());
        try {
            for (Role role : Role.values()) {
                Path fresh = directory.newSocket(role);
                site.listen(
                        new UnixEntrance(directory.socket(role), role),
                        site.io().unixAddress(fresh));
                Objects.requireNonNull(access.get(role)).applyTo(fresh);
            }
            for (Role role : Role.values()) {
                Path socket = directory.socket(role);
                Files.move(directory.newSocket(role), socket, StandardCopyOption.ATOMIC_MOVE);
                placed.put(socket, identity(socket));
            }
        } finally {
            clearNursery();
        }
    }

    private void clearNursery() throws IOException {
        Path nursery = directory.nursery();
        if (!Files.exists(nursery, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (!Files.isDirectory(nursery, LinkOption.NOFOLLOW_LINKS)) {
            throw foreign(nursery);
        }
        for (Role role : Role.values()) {
            Path fresh = directory.newSocket(role);
            if (Files.exists(fresh, LinkOption.NOFOLLOW_LINKS) && BusDirectory.isSocket(fresh)) {
                Files.delete(fresh);
            }
        }
        Files.delete(nursery);
    }

    private void release(HubLock lock) {
        try {
            try {
                for (Map.Entry<Path, Object> socket : placed.entrySet()) {
                    Path path = socket.getKey();
                    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)
                            && BusDirectory.isSocket(path)
                            && identity(path).equals(socket.getValue())) {
                        Files.delete(path);
                    }
                }
            } finally {
                lock.release();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger("dev.sluice.hub")
                    .warn(
                            "Could not tidy {}, which harms no later hub: {}",
                            BusDirectory.quote(directory.path()),
                            e.toString());
        }
    }

    /** An inode's number may be used again at once, so the time of its making goes with it. */
    private static Object identity(Path file) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        return List.of(attributes.fileKey(), attributes.lastModifiedTime());
    }

    private static void createPrivate(Path path) throws IOException {
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(ownerOnly));
        Files.setPosixFilePermissions(path, ownerOnly);
    }

    private static SluiceException cannotBind(String message, @Nullable Throwable cause) {
        return new SluiceException(SluiceException.Reason.CANNOT_BIND, message, cause);
    }
}
