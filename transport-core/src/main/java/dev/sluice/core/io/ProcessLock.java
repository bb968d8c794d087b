package dev.sluice.core.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a file, which the kernel takes back when its holder dies. Closing any descriptor of the file would drop the
 * whole process's lock, so the file is opened once, never read and never deleted. Thread-safe.
 */
public final class ProcessLock {
    /** The files locked in this JVM. It also keeps their channels from the garbage collector. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    /** Channels to files that another class loader has locked. Closing one would drop that lock. */
    private static final Map<Path, FileChannel> PARKED = new HashMap<>();

    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final Set<OpenOption> FOR_OWNER = Set.of(
            StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    private static final Set<OpenOption> FOR_READER = Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);

    private final Path file;

    private ProcessLock(Path file) {
        this.file = file;
    }

    /**
     * Takes the lock, or returns null if anyone has it, this process included.
     *
     * @param shared whether other processes may share it; such a lock needs no right to write, but the file must exist
     */
    public static @Nullable ProcessLock tryAcquire(Path directory, String name, boolean shared) throws IOException {
        Path file = directory.toRealPath().resolve(name);
        synchronized (HELD) {
            if (HELD.containsKey(file)) {
                return null;
            }
            FileChannel parked = PARKED.remove(file);
            FileChannel channel =
                    parked != null ? parked : FileChannel.open(file, shared ? FOR_READER : FOR_OWNER, PRIVATE);
            try {
                if (channel.tryLock(0, Long.MAX_VALUE, shared) != null) {
                    HELD.put(file, channel);
                    return new ProcessLock(file);
                }
            } catch (OverlappingFileLockException otherClassLoader) {
                PARKED.put(file, channel);
                return null;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
            channel.close();
            return null;
        }
    }

    /** Gives the lock up. */
    public void release() throws IOException {
        synchronized (HELD) {
            Objects.requireNonNull(HELD.remove(file)).close();
        }
    }
}
