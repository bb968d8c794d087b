package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When {@code bin/sluice} builds in a checkout, and how it starts Java. Scripts stand in for Maven and Java. */
class LauncherTest {
    private Path root;

    @BeforeEach
    void checkOut(@TempDir Path directory) throws IOException {
        root = directory.resolve("my checkout");
        script("bin/sluice", Files.readString(Path.of("../bin/sluice")));
        script("cli/pom.xml", "");
        script("transport-x/src/main/Source.java", "");
        script("fake/bin/java", "#!/bin/sh\necho \"$*\" >\"$0.args\"\nshift $(($# - 1))\necho \"$1\"\ncat\n");
        script("fake/bin/mvn", """
                #!/bin/sh
                cat
                echo build | tee -a builds
                [ ! -e broken ] || exit 1
                mkdir -p cli/target/sluice-1/lib
                touch cli/target/sluice-1/lib/sluice.jar
                tar -czf cli/target/sluice-1.tar.gz -C cli/target sluice-1
                """);
    }

    @Test
    void runsStartedTogetherBuildOnceAndKeepTheirStreams() throws Exception {
        for (Run run : List.of(launch(), launch(), launch(), launch())) {
            assertThat(run.exits(0).out.lines()).containsExactly("an * argument", "input");
        }

        assertThat(root.resolve("builds")).hasContent("build");
        assertThat(launch().exits(0).err.text()).isEmpty();
    }

    @Test
    void aChangedSourceIsBuiltAndAFailedBuildRunsNothing() throws Exception {
        launch().exits(0);
        Files.setLastModifiedTime(
                root.resolve("transport-x/src/main/Source.java"),
                FileTime.from(Instant.now().plusSeconds(3600)));
        Files.createFile(root.resolve("broken"));

        Run failed = launch().exits(1);

        assertThat(failed.err.text()).contains("the build failed");
        assertThat(failed.out.text()).isEmpty();
        Files.delete(root.resolve("broken"));
        assertThat(launch().exits(0).err.lines()).contains("build");
    }

    @Test
    void onlyAShortCommandGoesWithoutTheOptimisingCompiler() throws Exception {
        launch("status").exits(0);
        assertThat(root.resolve("fake/bin/java.args")).content().contains("TieredStopAtLevel=1");

        launch("hub").exits(0);
        assertThat(root.resolve("fake/bin/java.args")).content().doesNotContain("TieredStopAtLevel");
    }

    private Run launch() throws IOException {
        return launch("an * argument");
    }

    private Run launch(String argument) throws IOException {
        var builder = new ProcessBuilder(
                "sh",
                "-c",
                "echo input | \"$0\" \"$1\"",
                root.resolve("bin/sluice").toString(),
                argument);
        builder.environment().put("JAVA_HOME", root.resolve("fake").toString());
        builder.environment().put("PATH", root.resolve("fake/bin") + ":" + System.getenv("PATH"));
        return Run.child(builder);
    }

    private void script(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
