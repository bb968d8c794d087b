package dev.sluice.unix;

import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Address;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The names in a bus's directory. */
record BusDirectory(Path path) {
    /** Fits the socket address of every platform and backend. */
    private static final int MAX_SOCKET_PATH_BYTES = 100;

    static BusDirectory of(Address address) {
        if (address.location().isEmpty()) {
            throw new IllegalArgumentException(
                    "the address unix: names no directory; write it like unix:/run/acme/bus");
        }
        BusDirectory directory;
        try {
            directory = new BusDirectory(Path.of(address.location()).toAbsolutePath());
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

    /** No longer than the socket's final path. */
    Path newSocket(Role role) {
        return nursery().resolve(role.toString());
    }
}
