package dev.sluice.project;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The checkout's own files, without build output. */
final class Repository {
    /** Maven runs a module's tests in that module's directory. */
    static final Path ROOT = Path.of("").toAbsolutePath().getParent();

    private Repository() {}

    static List<Path> filesEndingIn(String suffix) {
        var found = new ArrayList<Path>();
        collect(ROOT, suffix, found);
        return found;
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void collect(Path directory, String suffix, List<Path> found) {
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (Files.isDirectory(entry) && !name.equals("target") && !name.startsWith(".")) {
                    collect(entry, suffix, found);
                } else if (name.endsWith(suffix)) {
                    found.add(entry);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
