package dev.sluice.examples;

import dev.sluice.Bus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The process that an {@link Agent} starts: it measures a file, publishes the result and exits. */
public final class Job {
    private Job() {}

    public static void main(String[] args) throws IOException {
        long bytes = Files.size(Path.of(System.getenv("FILE")));
        try (Bus bus = Bus.connect(System.getenv("BUS"))) {
            bus.publish(System.getenv("REPLY_TAG"), Map.of("bytes", bytes));
        } // close flushes, and throws unless the hub has the result
    }
}
