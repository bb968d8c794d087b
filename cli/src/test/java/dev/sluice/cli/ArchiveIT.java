package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command as child processes: unpacked under a path with spaces, behind a symlink, in the C locale. */
class ArchiveIT extends HubFixture {
    @TempDir
    static Path install;

    @BeforeAll
    static void unpack() throws Exception {
        String home = Files.createDirectory(install.resolve("my tools")).toString();
        Run.child(new ProcessBuilder(
                        "tar", "-xzf", System.getProperty("sluice.archive"), "-C", home, "--strip-components=1"))
                .exits(0);
        Files.createSymbolicLink(install.resolve("sluice"), Path.of("my tools/bin/sluice"));
    }

    @Test
    void saltsEventsPassUnchangedBetweenThreeProcesses() throws Exception {
        List<String> recorded = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("../transport-salt/src/test/resources/recordings"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                recorded.addAll(Files.readAllLines(file));
            }
        }
        assertThat(recorded).hasSizeGreaterThan(70);
        Files.write(directory.resolve("recorded.jsonl"), recorded);
        String own = addressOf("own");

        try (Run child = shell("exec sluice hub " + own).listening();
                Run tail = shell("exec sluice tail " + own + " --count " + recorded.size());
                Run send = after(tail, "exec sluice send " + own + " --lines recorded.jsonl")) {
            assertThat(send.exits(0).err.text()).isEmpty();
            assertThat(eventsOf(tail.exits(0).json())).isEqualTo(eventsOf(Run.parse(recorded)));
            assertThat(tail.err.lines()).containsExactly("listening on " + own);

            assertThat(child.signal().exits(0).err.lines()).containsExactly("listening on " + own);
            assertThat(child.out.text()).isEmpty();
            assertThat(directory.resolve("own/pull.sock")).doesNotExist();
        }
    }

    @Test
    void linesStreamThroughAHeapMuchSmallerThanTheirFile() throws Exception {
        Files.writeString(
                directory.resolve("line"), "{\"tag\":\"a\",\"data\":{\"text\":\"" + "x".repeat(10_000) + "\"}}");

        try (Run send = shell("yes \"$(<line)\" 2>/dev/null | head -n 10000 | SLUICE_JAVA_OPTS=-Xmx32m sluice send "
                + address + " --lines -")) {
            assertThat(send.exits(0).err.text()).isEmpty();
        }
        assertThat(hub.status().traffic().events()).isEqualTo(10_000);
    }

    @Test
    void sigtermDeliversTheLogBeforeTheHubExits() throws Exception {
        String own = addressOf("own") + "?window=64KiB&closeTimeout=1m";
        try (Run child = shell("exec sluice hub '" + own + "'").listening();
                Bus client = Bus.connect(own)) {
            Inbox inbox = client.inbox("*");
            for (int i = 0; i < 100; i++) {
                client.publish("e" + i, Map.of("bytes", new byte[20_000]));
            }
            client.flush();

            child.signal();
            for (int i = 0; i < 100; i++) {
                assertThat(next(inbox).tag()).isEqualTo("e" + i);
            }
            child.exits(0);
        }
    }

    @Test
    void sighupNeverEndsAHubAndReloadsItsRulesEvenUnderNohup() throws Exception {
        Path rules = Files.writeString(directory.resolve("rules"), "status *\n");
        String ignoring = OS.LINUX.isCurrentOs() ? "trap '' HUP; " : "";
        // The build itself may run under nohup, and an ignored signal is inherited.
        String hearing = OS.LINUX.isCurrentOs() ? "env --default-signal=HUP " : "";
        try (Run plain = shell("exec " + hearing + "sluice hub " + addressOf("plain"));
                Run strict = shell(ignoring + "exec sluice hub " + addressOf("strict") + " --rules rules")) {
            strict.listening();
            Files.writeString(rules, "publish * a\n");

            plain.listening().hangUp().err.await("nothing to reload");
            strict.hangUp().err.await("reloaded 1 rule");

            Run.start("send", addressOf("strict"), "a").exits(0);
            plain.signal().exits(0);
            strict.signal().exits(0);
        }
    }

    @Test
    void aHubThatRunsOutOfMemoryExitsWithAFailure() throws Exception {
        String own = addressOf("own");
        try (Run child = shell("SLUICE_JAVA_OPTS+=' -XX:MaxDirectMemorySize=8m' exec sluice hub " + own)
                .listening()) {
            Bus client = Bus.connect(own + "?queueSize=32MiB&closeTimeout=10ms");
            for (int i = 0; i < 20; i++) {
                client.publish("large", Map.of("bytes", new byte[1_000_000]));
            }

            assertThat(child.exits(1).err.lines())
                    .last()
                    .asString()
                    .startsWith("sluice: ")
                    .containsIgnoringCase("memory");
            assertThatExceptionOfType(SluiceException.class).isThrownBy(client::close);
        }
    }

    @Test
    void aPipeDeliversEachLineAtOnceAndASignalReportsTheCount() throws Exception {
        Inbox inbox = bus.inbox("*");
        try (Run send = shell("exec sluice send " + address + " --lines -")) {
            for (String tag : List.of("one", "two")) {
                send.type("{\"tag\": \"" + tag + "\", \"data\": {}}");
                assertThat(next(inbox).tag()).isEqualTo(tag);
            }

            assertThat(send.signal().exits(143).err.text()).contains("stopped by a signal; 2 events sent");
        }
    }

    @Test
    void aDeniedEventIsReportedOnceAndNotLoggedToo() throws Exception {
        String guarded = addressOf("guarded");
        try (Hub strict = Hub.bind(guarded, Options.defaults().withRule(Rule.publish("*", "good")));
                Run send = shell("exec sluice send " + guarded + " evil")) {
            assertThat(send.exits(1).err.lines()).singleElement().asString().startsWith("sluice: denied: ");
        }
    }

    @Test
    void sendLoadsItsClassesFromTheCacheAndSurvivesADamagedOneInSilence() throws Exception {
        // The work in the background inherits descriptor 3, so the first send's pipe stays open until that has ended.
        Run sends = shell("""
                set -eo pipefail
                cp -R 'INSTALL/my tools' without-spaces
                export SLUICE_CACHE=$PWD/cache PATH=$PWD/without-spaces/bin:$PATH
                sluice send ADDRESS first 3>&1 | cat
                SLUICE_JAVA_OPTS=-Xlog:class+load:file=loaded sluice send ADDRESS cached
                archive=$(echo cache/*.jsa)
                chmod u+w $archive
                yes | head -c 1000000 | dd of=$archive bs=1024 seek=100 conv=notrunc 2>/dev/null || true
                sluice send ADDRESS overwritten
                echo short >$archive
                sluice send ADDRESS truncated
                """.replace("ADDRESS", address).replace("INSTALL", install.toString()))
                .exits(0);

        assertThat(sends.out.text() + sends.err.text()).isEmpty();
        assertThat(directory.resolve("loaded"))
                .content()
                .contains("dev.sluice.client.ClientBus source: shared objects file");
        assertThat(hub.status().traffic().events()).isEqualTo(4);
    }

    @Test
    void tailEndsQuietlyUnderHead() throws Exception {
        for (int i = 0; i < 20; i++) {
            bus.publish("large", Map.of("text", "x".repeat(100_000)));
        }
        bus.flush();

        try (Run pipe = shell("set -o pipefail; sluice tail " + address + " --from start | head -n 1")) {
            assertThat(pipe.exits(141).tags()).containsExactly("large");
            assertThat(pipe.err.lines()).containsExactly("listening on " + address);
        }
    }

    @Test
    void tailEndsLoudlyWithAClosedStdout() throws Exception {
        publish("a");

        try (Run tail = shell("exec sluice tail " + address + " --from start >&-")) {
            assertThat(tail.exits(1).err.text()).contains("cannot write to stdout");
        }
    }

    @Test
    void nonAsciiArgumentsSurviveTheCLocaleOrAreRefused() throws Exception {
        Inbox inbox = bus.inbox("*");

        shell("sluice send " + address + " $'caf\\xc3\\xa9' $'{\"s\": \"\\xe6\\x97\\xa5\"}'")
                .exits(0);
        Run latin1 = shell("sluice send " + address + " $'caf\\xe9'").exits(2);

        Event event = next(inbox);
        assertThat(event.tag()).isEqualTo("café");
        assertThat(event.data().getString("s")).isEqualTo("日");
        assertThat(latin1.err.text()).contains("cannot read");
        assertThat(hub.status().traffic().events()).isEqualTo(1);
    }

    @Test
    void onlyAHubThatServesMetricsLoadsMicrometer() throws Exception {
        String own = addressOf("own");
        String logged = "SLUICE_JAVA_OPTS+=' -Xlog:class+load:file=%s' exec sluice ";
        try (Run child = shell(logged.formatted("hub.log") + "hub " + own + " --metrics 127.0.0.1:0")
                .listening()) {
            shell(logged.formatted("send.log") + "send " + own + " a").exits(0);

            String url = child.err.lines().get(0).replace("serving metrics on ", "");
            try (InputStream metrics = URI.create(url).toURL().openStream()) {
                assertThat(metrics).asString(UTF_8).contains("sluice_hub_up 1.0");
            }
            assertThat(child.signal().exits(0).err.lines()).hasSize(2);
        }
        assertThat(Files.readString(directory.resolve("hub.log"))).contains("io.micrometer");
        assertThat(Files.readAllLines(directory.resolve("send.log")))
                .anyMatch(line -> line.contains("SendCommand"))
                .noneMatch(line -> line.matches("(?i).*(micrometer|prometheus|httpserver).*"));
    }

    @Test
    void bashCompletesAnOption() throws Exception {
        Run bash = shell("""
                eval "$(sluice completion)"
                COMP_LINE='sluice tail --pr' COMP_WORDS=(sluice tail --pr) COMP_CWORD=2
                _complete_sluice
                echo "${COMPREPLY[@]}"
                """);

        assertThat(bash.exits(0).out.lines()).containsExactly("--pretty");
    }

    @Test
    void theDemoAccountsForEveryResultAcrossItsKills() throws Exception {
        try (Run demo = shell("exec sluice demo")) {
            assertThat(demo.exits(0).out.text())
                    .contains("restarted agent1's bridges", "restarted worker", "restarted the master's hub")
                    .contains("of 900 results, 900 arrived, 0 arrived twice, and 0 were lost", "checked 900")
                    .contains("job/hash/ret/agent1", "job/read/ret/agent3: a result of 1048576 bytes, the same as");
            assertThat(demo.err.text()).isEmpty();
        }
    }

    /** As text, which unlike a node's {@code equals} minds the order of keys. */
    private static List<String> eventsOf(List<JsonNode> lines) {
        return lines.stream()
                .map(line -> line.get("tag") + " " + line.get("data"))
                .toList();
    }

    private Run after(Run listener, String script) throws Exception {
        listener.listening();
        return shell(script);
    }

    private Run shell(String script) throws IOException {
        var builder = new ProcessBuilder("bash", "-c", script).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().put("PATH", install + ":" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("SLUICE_CACHE", "off");
        builder.environment().put("LC_ALL", "C");
        builder.environment().put("SLUICE_JAVA_OPTS", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        return Run.child(builder);
    }
}
