package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.Rig;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Collects what slf4j-simple writes to {@code System.err} until the test ends. Thread-safe. */
public final class LogTap {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    /** Starts collecting. */
    public LogTap(Rig rig) {
        PrintStream original = System.err;
        rig.<AutoCloseable>closeLater(() -> System.setErr(original));
        System.setErr(new PrintStream(written, true, UTF_8));
    }

    /** Everything, stack traces too. */
    public String text() {
        return written.toString(UTF_8);
    }

    /** The first line of each entry that has these words. */
    public List<String> entries(String words) {
        return text().lines()
                .filter(line -> line.matches(".*\\b(INFO|WARN|ERROR)\\b.*") && line.contains(words))
                .toList();
    }
}
