package dev.sluice.unix;

import dev.sluice.SluiceException;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A bus's directory and the names in it. */
record BusDirectory(Path path) {
    static final FileAttribute<?> PRIVATE_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private static final int PERMISSIONS = 0xFFF;
    private static final int STICKY = 0b1_000_000_000;
    private static final int OTHERS_WRITE = 0b000_010_010;
    private static final int NEW_SOCKET_NAMES = 36 * 36 * 36 * 36;

    /** Fits the socket address of every platform and backend. */
    private static final int MAX_SOCKET_PATH_BYTES = 100;

    static BusDirectory of(Address address) {
        if (address.location().isEmpty()) {
            throw new IllegalArgumentException(
                    "the address unix: names no directory; write it like unix:/run/acme/bus");
        }
        BusDirectory directory;
        try {
            directory = new BusDirectory(Path.of(address.path()).toAbsolutePath());
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException(
                    Text.quote(address.location()) + " is no valid path here (" + e.getReason()
                            + "); check it, and that the locale is UTF-8",
                    e);
        }
        String longest = directory.socket(Role.PULL).toString();
        int bytes = longest.getBytes(StandardCharsets.UTF_8).length;
        if (bytes > MAX_SOCKET_PATH_BYTES) {
            throw new IllegalArgumentException("the socket path " + Text.quote(longest) + " is too long: it has "
                    + bytes + " bytes and the limit is " + MAX_SOCKET_PATH_BYTES
                    + "; use a shorter directory, or a symbolic link to this one");
        }
        return directory;
    }

    static String quote(Path path) {
        return Text.quote(path.toString());
    }

    /** Whether the file itself, not what it links to, is a socket. */
    static boolean isSocket(Path file) throws IOException {
        return ((Integer) Files.getAttribute(file, "unix:mode", LinkOption.NOFOLLOW_LINKS) & 0xF000) == 0xC000;
    }

    static void createPrivate(Path path) throws IOException {
        var ownerOnly = PosixFilePermissions.fromString("rwx------");
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(ownerOnly));
        Files.setPosixFilePermissions(path, ownerOnly);
    }

    /** Sets the sticky bit, which makes systemd-tmpfiles spare a file. It does not open the file, so a lock stays. */
    static void exemptFromAgeing(Path file) {
        try {
            int mode = (Integer) Files.getAttribute(file, "unix:mode");
            Files.setAttribute(file, "unix:mode", (mode & PERMISSIONS) | STICKY);
        } catch (IOException refused) {
            // The BSDs allow the bit only on directories. A file that is aged out is put back.
        }
    }

    static SluiceException foreign(Path file) {
        return cannotBind(
                quote(file)
                        + " is in the way and is not a hub's, so it was left alone; move it, or use another directory",
                null);
    }

    static SluiceException cannotBind(String message, @Nullable Throwable cause) {
        return new SluiceException(SluiceException.Reason.CANNOT_BIND, message, cause);
    }

    /**
     * Makes the directory if it is missing, and refuses one that is not safe.
     *
     * @param shared whether other users must be able to reach the sockets
     */
    void prepare(boolean shared) throws IOException {
        try {
            createPrivate(path);
            if (shared) {
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
            }
        } catch (NoSuchFileException e) {
            throw cannotBind("the directory above " + quote(path) + " does not exist; create it first", e);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(path)) {
                throw cannotBind(
                        quote(path) + " is not a directory; a unix: address names the directory for the sockets", e);
            }
        }
        int mode = (Integer) Files.getAttribute(path, "unix:mode") & PERMISSIONS;
        if ((mode & OTHERS_WRITE) != 0) {
            throw cannotBind(
                    "others can write to " + quote(path) + " (mode " + Integer.toOctalString(mode)
                            + ") and so could replace the sockets; run chmod go-w on it, or use a directory inside it",
                    null);
        }
    }

    Path socket(Role role) {
        return path.resolve(role + ".sock");
    }

    Path lock() {
        return path.resolve("hub.lock");
    }

    Path pid() {
        return path.resolve("hub.pid");
    }

    /** A private directory in which sockets get their modes before anyone can reach them. */
    Path nursery() {
        return path.resolve(".new");
    }

    /** A path no longer than a socket's final one. It is random, since closing an older socket unlinks that one's path. */
    Path newSocket() {
        return nursery().resolve(Integer.toString(ThreadLocalRandom.current().nextInt(NEW_SOCKET_NAMES), 36));
    }
}
