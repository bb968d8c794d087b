package dev.sluice.cli;

import dev.sluice.Hub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Sends one event to a private hub, so that the launcher learns which classes {@code sluice send} loads. */
final class Rehearsal {
    private Rehearsal() {}

    /** Takes no arguments, and exits as the command does. */
    public static void main(String[] args) throws IOException {
        Main.tuneLibraries();
        Path directory = Files.createTempDirectory("sluice");
        String address = "unix:" + directory;
        int code;
        try (Hub hub = Hub.bind(address)) {
            code = Main.run("send", address, "rehearsal", "{\"a\": [1, 2.5, true, null, \"text\", {}]}");
        } finally {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        System.exit(code);
    }
}
