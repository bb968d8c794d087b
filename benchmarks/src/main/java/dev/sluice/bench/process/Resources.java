package dev.sluice.bench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** Things to close together, last first. Thread-safe. */
public final class Resources implements AutoCloseable {
    /** What must not outlive this JVM even when it is interrupted: children and directories. */
    private static final Resources AT_EXIT = new Resources();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(AT_EXIT::close, "bench-cleanup"));
    }

    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

    /** Takes ownership of a resource, and returns it. */
    public <T extends AutoCloseable> T add(T resource) {
        open.push(resource);
        return resource;
    }

    /** Takes ownership of whatever the action closes. */
    public void onClose(AutoCloseable action) {
        open.push(action);
    }

    /** Makes a private temporary directory that is deleted on closing. */
    public Path directory() throws IOException {
        return directory(Path.of("/tmp")); // java.io.tmpdir can be too long for a socket's path.
    }

    /** Makes a private directory under the parent that is deleted on closing. */
    public Path directory(Path parent) throws IOException {
        Path directory = Files.createTempDirectory(parent, "sluice-bench");
        onCloseOrExit(() -> delete(directory));
        return directory;
    }

    void onCloseOrExit(AutoCloseable action) {
        AT_EXIT.onClose(action);
        onClose(() -> {
            action.close();
            AT_EXIT.open.remove(action);
        });
    }

    /** Closes everything, even if some of it fails, and then throws the first failure. */
    @Override
    public void close() {
        IllegalStateException failure = null;
        for (AutoCloseable resource = open.poll(); resource != null; resource = open.poll()) {
            try {
                resource.close();
            } catch (Exception e) {
                if (failure == null) {
                    failure = new IllegalStateException("closing failed: " + e, e);
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static synchronized void delete(Path directory) throws IOException {
        if (Files.exists(directory)) {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
