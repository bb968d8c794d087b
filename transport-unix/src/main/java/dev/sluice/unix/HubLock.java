package dev.sluice.unix;

import dev.sluice.SluiceException;
import dev.sluice.runtime.Deadline;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The right to a directory's sockets, which the kernel takes back when its holder dies. Closing any descriptor of the lock
 * file would drop the whole process's lock, so the file is opened once, never read and never deleted.
 */
final class HubLock {
    /** The directories held in this JVM. It also keeps their channels from the garbage collector. */
    private static final Map<Object, FileChannel> HELD = new HashMap<>();

    /** Channels to files that another class loader's hub has locked. Closing one would drop that lock. */
    private static final Map<Object, FileChannel> PARKED = new HashMap<>();

    private static final Duration PID_PATIENCE = Duration.ofSeconds(2);
    private static final long PID_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final Set<OpenOption> OPEN =
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);

    private final BusDirectory directory;
    private final Object key;

    private HubLock(BusDirectory directory, Object key) {
        this.directory = directory;
        this.key = key;
    }

    static HubLock acquire(BusDirectory directory) throws IOException {
        Object key = Files.readAttributes(directory.path(), BasicFileAttributes.class)
                .fileKey();
        Deadline patience = Deadline.after(PID_PATIENCE);
        // The holder writes its pid just after it takes the lock, and may also be just letting go.
        while (!tryAcquire(directory, key)) {
            Optional<Long> pid = readPid(directory);
            if (pid.flatMap(ProcessHandle::of).isPresent() || patience.leftNanos() == 0) {
                throw taken(directory, pid.map(number -> "pid " + number).orElse("pid unknown"));
            }
            LockSupport.parkNanos(PID_POLL_NANOS);
        }
        var lock = new HubLock(directory, key);
        try {
            if (Files.exists(directory.pid(), LinkOption.NOFOLLOW_LINKS) && !isPidFile(directory)) {
                throw UnixBinder.foreign(directory.pid());
            }
            Files.deleteIfExists(directory.pid());
            Files.writeString(
                    Files.createFile(directory.pid(), PRIVATE),
                    ProcessHandle.current().pid() + "\n");
        } catch (IOException | RuntimeException e) {
            lock.unlock();
            throw e;
        }
        return lock;
    }

    void release() throws IOException {
        try {
            Files.deleteIfExists(directory.pid());
        } finally {
            unlock();
        }
    }

    private void unlock() throws IOException {
        synchronized (HELD) {
            Objects.requireNonNull(HELD.remove(key)).close();
        }
    }

    private static boolean tryAcquire(BusDirectory directory, Object key) throws IOException {
        String self = "pid " + ProcessHandle.current().pid() + ", this very process";
        synchronized (HELD) {
            if (HELD.containsKey(key)) {
                throw taken(directory, self);
            }
            FileChannel parked = PARKED.remove(key);
            FileChannel channel = parked != null ? parked : FileChannel.open(directory.lock(), OPEN, PRIVATE);
            try {
                if (channel.tryLock() != null) {
                    HELD.put(key, channel);
                    return true;
                }
            } catch (OverlappingFileLockException otherClassLoader) {
                PARKED.put(key, channel);
                throw taken(directory, self);
            } catch (IOException e) {
                channel.close();
                throw e;
            }
            channel.close();
            return false;
        }
    }

    /** An empty one is what a crash between creating and writing leaves. */
    private static boolean isPidFile(BusDirectory directory) throws IOException {
        return Files.isRegularFile(directory.pid(), LinkOption.NOFOLLOW_LINKS)
                && (Files.size(directory.pid()) == 0 || readPid(directory).isPresent());
    }

    private static Optional<Long> readPid(BusDirectory directory) {
        try {
            String text = Files.size(directory.pid()) < 20 ? Files.readString(directory.pid()) : "";
            return text.matches("[0-9]+\n") ? Optional.of(Long.parseLong(text.strip())) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static SluiceException taken(BusDirectory directory, String holder) {
        return new SluiceException(
                SluiceException.Reason.CANNOT_BIND,
                "another hub (" + holder + ") owns " + BusDirectory.quote(directory.path())
                        + "; connect to it, stop it, or use another directory");
    }
}
