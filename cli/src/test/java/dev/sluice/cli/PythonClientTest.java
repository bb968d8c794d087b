package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tests of {@code clients/python}, which start this module's command as their hub. */
class PythonClientTest {
    private static final String COMMAND = String.join(
            "\n",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());

    @Test
    @Timeout(value = 6, unit = MINUTES)
    void itsTestsPassAgainstRealHubs(@TempDir Path directory) throws Exception {
        Optional<Path> python = pythonWithMsgpack();
        assumeTrue(python.isPresent(), "no python3 on the PATH has msgpack");
        Path output = directory.resolve("output");
        var builder = new ProcessBuilder(python.orElseThrow().toString(), "-B", "-m", "unittest", "--verbose")
                .directory(Path.of("../clients/python").toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("SLUICE_COMMAND", COMMAND);

        Process tests = builder.start();
        try {
            boolean passed = tests.waitFor(5, MINUTES) && tests.exitValue() == 0;

            assertThat(passed).as(Files.readString(output)).isTrue();
            assertThat(Files.readString(output)).containsPattern("Ran [1-9]\\d* tests");
        } finally {
            tests.descendants().forEach(ProcessHandle::destroyForcibly);
            tests.destroyForcibly();
        }
    }

    /** A version manager's Python often stands before the system's, which is the one that has the system's packages. */
    private static Optional<Path> pythonWithMsgpack() throws IOException, InterruptedException {
        for (String entry : System.getenv("PATH").split(":", -1)) {
            Path python = Path.of(entry, "python3").toAbsolutePath();
            var probe = new ProcessBuilder(python.toString(), "-c", "import msgpack")
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            if (Files.isExecutable(python) && probe.start().waitFor() == 0) {
                return Optional.of(python);
            }
        }
        return Optional.empty();
    }
}
