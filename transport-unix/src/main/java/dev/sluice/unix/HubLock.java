package dev.sluice.unix;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The right to a directory's sockets, which the kernel takes back when its holder dies. Closing any descriptor of the lock
 * file would drop the whole process's lock, so the file is opened once, never read and never deleted.
 */
final class HubLock {
    /** The files locked in this JVM, by inode. It also keeps their channels from the garbage collector. */
    private static final Map<Object, FileChannel> HELD = new HashMap<>();

    /** Channels to files that another class loader's hub has locked. Closing one would drop that lock. */
    private static final Map<Object, FileChannel> PARKED = new HashMap<>();

    private static final Set<OpenOption> OPEN =
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);

    private final Path file;
    private final Object inode;

    private HubLock(Path file, Object inode) {
        this.file = file;
        this.inode = inode;
    }

    /** Returns null if another hub holds the lock, or if the file was replaced meanwhile. */
    static @Nullable HubLock tryAcquire(Path file) throws IOException {
        synchronized (HELD) {
            Object before = inodeOf(file);
            if (before != null && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                throw BusDirectory.foreign(file);
            }
            if (HELD.containsKey(before)) {
                return null;
            }
            FileChannel parked = PARKED.remove(before);
            FileChannel channel = parked != null ? parked : FileChannel.open(file, OPEN, BusDirectory.PRIVATE_FILE);
            Object inode = before;
            try {
                inode = inodeOf(file);
                if (channel.tryLock() != null && inode != null && (before == null || before.equals(inode))) {
                    HELD.put(inode, channel);
                    BusDirectory.exemptFromAgeing(file);
                    return new HubLock(file, inode);
                }
            } catch (OverlappingFileLockException otherClassLoader) {
                PARKED.put(Objects.requireNonNullElse(inode, channel), channel);
                return null;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
            channel.close();
            return null;
        }
    }

    /** Whether the locked file still has its name. If not, the lock keeps nobody out. */
    boolean isInPlace() throws IOException {
        return inode.equals(inodeOf(file));
    }

    void release() throws IOException {
        synchronized (HELD) {
            Objects.requireNonNull(HELD.remove(inode)).close();
        }
    }

    private static @Nullable Object inodeOf(Path file) throws IOException {
        FileIdentity identity = FileIdentity.of(file);
        return identity == null ? null : identity.inode();
    }
}
