package dev.sluice.unix;

import dev.sluice.core.net.Binding;
import dev.sluice.core.net.UnixSocketConnector;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Settings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Puts a hub's sockets in its directory, and takes them away again. Each is bound in a private directory, given its mode
 * and only then renamed into place. That also keeps Netty's close, which unlinks the name that it bound, from a successor's.
 */
final class SocketFiles {
    private static final int GROUP_AND_OTHERS = 0b000_111_111;

    private final BusDirectory directory;
    private final Binding.Site site;
    private final Map<Role, SocketAccess> access = new EnumMap<>(Role.class);
    private final Map<Role, FileIdentity> placed = new EnumMap<>(Role.class);

    SocketFiles(BusDirectory directory, Settings settings, Binding.Site site) {
        this.directory = directory;
        this.site = site;
        for (Role role : Role.values()) {
            access.put(role, SocketAccess.of(settings, role));
        }
    }

    boolean admitOthers() {
        return access.values().stream().anyMatch(socket -> (socket.mode() & GROUP_AND_OTHERS) != 0);
    }

    /** The roles whose socket is not this hub's. */
    List<Role> missing() throws IOException {
        List<Role> missing = new ArrayList<>();
        for (Role role : Role.values()) {
            FileIdentity own = placed.get(role);
            FileIdentity present = FileIdentity.of(directory.socket(role));
            if (own != null && present != null && own.inode().equals(present.inode())) {
                placed.put(role, present); // Someone may have touched it.
            } else {
                placed.remove(role);
                missing.add(role);
            }
        }
        return missing;
    }

    /** Whether someone listens on a socket of these roles, as a hub does whose lock file has been deleted. */
    boolean isAnyServed(List<Role> roles) throws IOException {
        for (Role role : roles) {
            if (Files.exists(directory.socket(role)) && isServed(directory.socket(role))) {
                return true;
            }
        }
        return false;
    }

    /** Binds anew, over dead sockets if there are any. The caller holds the lock. */
    void place(List<Role> roles) throws IOException {
        for (Role role : roles) {
            Path socket = directory.socket(role);
            if (Files.exists(socket, LinkOption.NOFOLLOW_LINKS) && !BusDirectory.isSocket(socket)) {
                throw BusDirectory.foreign(socket);
            }
        }
        clearNursery();
        BusDirectory.createPrivate(directory.nursery());
        try {
            for (Role role : roles) {
                place(role);
            }
        } finally {
            clearNursery();
        }
    }

    void remove() throws IOException {
        for (Map.Entry<Role, FileIdentity> socket : placed.entrySet()) {
            socket.getValue().delete(directory.socket(socket.getKey()));
        }
    }

    private void place(Role role) throws IOException {
        Path fresh = directory.newSocket();
        var entrance = new UnixEntrance(directory.socket(role), role);
        site.unlisten(entrance);
        site.listen(entrance, site.io().unixAddress(fresh));
        Objects.requireNonNull(access.get(role)).applyTo(fresh);
        BusDirectory.exemptFromAgeing(fresh);
        FileIdentity identity = FileIdentity.of(fresh);
        Files.move(fresh, directory.socket(role), StandardCopyOption.ATOMIC_MOVE);
        placed.put(role, Objects.requireNonNull(identity));
    }

    private void clearNursery() throws IOException {
        Path nursery = directory.nursery();
        if (!Files.exists(nursery, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (!Files.isDirectory(nursery, LinkOption.NOFOLLOW_LINKS)) {
            throw BusDirectory.foreign(nursery);
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(nursery)) {
            for (Path file : files) {
                if (!BusDirectory.isSocket(file)) {
                    throw BusDirectory.foreign(file);
                }
                Files.deleteIfExists(file);
            }
        }
        Files.delete(nursery);
    }

    private static boolean isServed(Path socket) throws IOException {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            probe.configureBlocking(false);
            try {
                probe.connect(UnixDomainSocketAddress.of(socket));
                return true;
            } catch (IOException refused) {
                return UnixSocketConnector.isBacklogFull(refused);
            }
        }
    }
}
