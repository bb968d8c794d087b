package dev.sluice.core.hub.store;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.io.ProcessLock;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store's directory on a real file system. An interrupt closes a channel, so only the store's threads may call. */
public final class FileDisk implements Disk {
    private static final Set<PosixFilePermission> PRIVATE_DIRECTORY = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> PRIVATE_FILE = PosixFilePermissions.fromString("rw-------");
    private static final Set<OpenOption> FOR_WRITING = Set.of(
            StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    private static final int MAX_PID_BYTES = 20;

    private final Path directory;
    private @Nullable ProcessLock lock;

    /** The directory stays open under the lock, since a failed sync stops the hub and a lack of descriptors must not. */
    private @Nullable FileChannel entries;

    /** Touches nothing yet. */
    public FileDisk(Path directory) {
        this.directory = directory.toAbsolutePath();
    }

    @Override
    public String describe() {
        return Text.quote(directory.toString());
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        } catch (NoSuchFileException notYet) {
            return List.of();
        }
    }

    @Override
    public void lock() throws IOException {
        create(directory);
        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(directory);
        if (!mode.contains(PosixFilePermission.OWNER_WRITE) || !Files.isWritable(directory)) {
            throw new SluiceException(
                    Reason.CANNOT_BIND,
                    "the store " + describe() + " is read-only; let this user write to it, or use another directory");
        }
        if (!mode.equals(PRIVATE_DIRECTORY)) {
            Files.setPosixFilePermissions(directory, PRIVATE_DIRECTORY);
        }
        acquire(false);
        entries = FileChannel.open(directory, StandardOpenOption.READ);
        recordPid();
    }

    /** Keeps hubs out until {@link #unlock}, and changes nothing. A copy without a lock file has no hub. */
    public void lockForReading() throws IOException {
        if (Files.exists(directory.resolve(Names.LOCK))) {
            acquire(true);
        }
    }

    @Override
    public void unlock() throws IOException {
        ProcessLock held = lock;
        lock = null;
        try (FileChannel open = entries) {
            entries = null;
            if (held != null) {
                held.release();
            }
        }
    }

    @Override
    public Source read(String name) throws IOException {
        return new Channel(FileChannel.open(directory.resolve(name), StandardOpenOption.READ));
    }

    @Override
    public File write(String name) throws IOException {
        Path path = directory.resolve(name);
        FileChannel channel = FileChannel.open(path, FOR_WRITING, PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
        try {
            Files.setPosixFilePermissions(path, PRIVATE_FILE);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        return new Channel(channel);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(directory.resolve(from), directory.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(directory.resolve(name));
    }

    @Override
    public void sync() throws IOException {
        Objects.requireNonNull(entries).force(true);
    }

    /** Each new directory is durable only once its parent is synced. */
    private static void create(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.exists(directory)) {
            create(parent);
            Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(PRIVATE_DIRECTORY));
            try (FileChannel channel = FileChannel.open(parent, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    private void acquire(boolean shared) throws IOException {
        lock = ProcessLock.tryAcquire(directory, Names.LOCK, shared);
        if (lock == null) {
            throw new SluiceException(
                    Reason.CANNOT_BIND,
                    "the store " + describe() + " is in use by " + holder() + "; stop that, or use another directory");
        }
    }

    /** The pid only improves a message, so a full disk that has no room for it does not keep the hub from starting. */
    private void recordPid() throws IOException {
        byte[] pid = (ProcessHandle.current().pid() + "\n").getBytes(StandardCharsets.US_ASCII);
        try (File file = write(Names.PID)) {
            file.write(ByteBuffer.wrap(pid), 0);
            file.truncate(pid.length);
        } catch (IOException noRoom) {
            delete(Names.PID);
        }
    }

    private String holder() {
        try (InputStream in = Files.newInputStream(directory.resolve(Names.PID))) {
            long pid = Long.parseLong(new String(in.readNBytes(MAX_PID_BYTES), StandardCharsets.US_ASCII).strip());
            return ProcessHandle.of(pid).isPresent() ? "another hub (pid " + pid + ")" : "another hub or a check";
        } catch (IOException | NumberFormatException unknown) {
            return "another hub or a check";
        }
    }

    private record Channel(FileChannel channel) implements File {
        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public void read(ByteBuffer target, long offset) throws IOException {
            long at = offset;
            for (int step = 0; step >= 0 && target.hasRemaining(); at += step) {
                step = channel.read(target, at);
            }
        }

        @Override
        public void write(ByteBuffer source, long offset) throws IOException {
            for (long at = offset; source.hasRemaining(); ) {
                at += channel.write(source, at);
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            channel.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
