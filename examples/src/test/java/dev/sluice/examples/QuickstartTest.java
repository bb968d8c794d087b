package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickstartTest {
    @Test
    void itPrintsTheReturnsTagAndExitsWithNoJvmFlag(@TempDir Path directory) throws Exception {
        Child child = Child.run(directory, Child.javaCommand(Quickstart.class, "unix:" + directory.resolve("bus")));

        assertThat(child.exitCode()).as(child.err()).isZero();
        assertThat(child.out()).isEqualTo("job/42/ret\n");
    }
}
