package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where and when {@code bin/sluice} keeps the class archive of {@code send}. A script stands in for Java. */
class ClassCacheTest {
    private static final String JAVA = """
            #!/bin/sh
            case $* in
              *Rehearsal) echo rehearsal >>"$0.made"; echo noise; echo noise >&2; [ ! -e "$0.broken" ] ;;
              -Xshare:dump*) echo archive >"${3#*=}" ;;
              *) echo "$*" ;;
            esac
            """;

    @TempDir
    Path root;

    private final Map<String, String> environment = new HashMap<>();
    private Path java;
    private Path cache;

    @BeforeEach
    void install() throws IOException {
        write("my tools/bin/sluice", Files.readString(Path.of("../bin/sluice")));
        write("my tools/lib/sluice.jar", "");
        java = write("jdk/bin/java", JAVA);
        cache = Files.createDirectory(root.resolve("my home")).resolve(".cache/sluice");
        environment.put("HOME", root.resolve("my home").toString());
        environment.put("TMPDIR", Files.createDirectory(root.resolve("tmp")).toString());
    }

    @Test
    void theFirstSendsMakeOneArchiveInSilenceOutsideTheInstallAndLaterOnesUseIt() throws Exception {
        for (Run first : List.of(start("send"), start("send"), start("send"))) {
            assertThat(first.exits(0).out.text() + first.err.text()).doesNotContain("noise");
        }

        assertThat(send()).contains("-XX:SharedArchiveFile=" + cache + "/send-");
        assertThat(root.resolve("jdk/bin/java.made")).hasContent("rehearsal");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(cache)))
                .isEqualTo("rwx------");
        try (Stream<Path> files = Files.walk(root.resolve("my tools"))) {
            assertThat(files.filter(Files::isRegularFile)).hasSize(2);
        }
        assertThat(start("hub").exits(0).out.text()).doesNotContain("SharedArchiveFile");
    }

    @Test
    void aChangedJdkOrJarGetsAnotherArchiveAndOldOnesGo() throws Exception {
        for (int change = 0; change < 6; change++) {
            Path changed = change % 2 == 0 ? java : root.resolve("my tools/lib/sluice.jar");
            Files.writeString(changed, Files.readString(changed) + "\n");

            assertThat(send()).doesNotContain("SharedArchiveFile");
            assertThat(send()).contains("SharedArchiveFile");
        }
        assertThat(cache.toFile().list()).hasSize(4);
    }

    @Test
    void aFailureToMakeItIsSilentAndIsRetriedOnlyAfterAWhile() throws Exception {
        Path broken = write("jdk/bin/java.broken", "");
        send();
        Files.delete(broken);
        send();

        assertThat(send()).doesNotContain("SharedArchiveFile");
        try (Stream<Path> locks = Files.list(cache)) {
            Files.setLastModifiedTime(
                    locks.findFirst().orElseThrow(), FileTime.from(Instant.now().minusSeconds(3600)));
        }
        send();
        assertThat(send()).contains("SharedArchiveFile");
    }

    @Test
    void aUserWithoutAHomeGetsATemporaryDirectoryWithTheirNumberInItsName() throws Exception {
        environment.put("HOME", root.resolve("absent").toString());
        send();

        assertThat(send()).contains("=" + root + "/tmp/sluice-cache-" + Files.getAttribute(root, "unix:uid") + "/");
        assertThat(root.resolve("absent")).doesNotExist();
    }

    @Test
    void aCacheThatIsOffOrALinkOrCannotBeMadeIsDoneWithout() throws Exception {
        Path link = Files.createSymbolicLink(root.resolve("link"), root.resolve("tmp"));
        for (String setting : List.of("off", link.toString(), java + "/below-a-file")) {
            environment.put("SLUICE_CACHE", setting);
            send();

            assertThat(send()).contains("send").doesNotContain("SharedArchiveFile");
        }
        assertThat(root.resolve("jdk/bin/java.made")).doesNotExist();
    }

    /** Returns Java's arguments. */
    private String send() throws Exception {
        Run run = start("send").exits(0);
        assertThat(run.err.text()).isEmpty();
        return run.out.text();
    }

    /** The work in the background inherits descriptor 3, so the run lasts until that has ended too. */
    private Run start(String command) throws IOException {
        var builder =
                new ProcessBuilder("sh", "-c", "\"$0\" \"$1\" 3>&1 | cat", root + "/my tools/bin/sluice", command);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().putAll(environment);
        builder.environment().put("JAVA_HOME", root.resolve("jdk").toString());
        return Run.child(builder);
    }

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
