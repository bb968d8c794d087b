package dev.sluice.unix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names the hub's process, for people. Only the holder of the {@link HubLock} writes it. */
final class PidFile {
    private static final int MAX_BYTES = 19;

    private final Path path;
    private @Nullable FileIdentity written;

    PidFile(Path path) {
        this.path = path;
    }

    static Optional<Long> read(Path path) {
        try {
            String text = Files.isRegularFile(path) && Files.size(path) <= MAX_BYTES ? Files.readString(path) : "";
            return text.matches("[0-9]+\n") ? Optional.of(Long.parseLong(text.strip())) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    boolean isInPlace() throws IOException {
        return written != null && written.equals(FileIdentity.of(path));
    }

    /** Replaces another hub's pid, or the empty file that a crash leaves, but nothing else. */
    void write() throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)
                && !(Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
                        && (Files.size(path) == 0 || read(path).isPresent()))) {
            throw BusDirectory.foreign(path);
        }
        Files.deleteIfExists(path);
        Files.writeString(
                Files.createFile(path, BusDirectory.PRIVATE_FILE),
                ProcessHandle.current().pid() + "\n");
        BusDirectory.exemptFromAgeing(path);
        written = FileIdentity.of(path);
    }

    void remove() throws IOException {
        if (written != null) {
            written.delete(path);
        }
    }
}
