package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupCommandsTest extends HubFixture {
    @Test
    void eachRunGoesOnAfterTheLastLineThatWasPrinted() throws Exception {
        tail("--count", "0").exits(0);
        publish("job/1", "other", "job/2", "job/3", "job/4");

        Run first = tail("--count", "1").exits(0);
        Run second = tail("--count", "3").exits(0);

        assertThat(first.tags()).containsExactly("job/1");
        assertThat(second.tags()).containsExactly("job/2", "job/3", "job/4");
        assertThat(second.json()).map(line -> line.path("attempt").asInt()).containsOnly(1);
        assertThat(tail("--count", "1", "--timeout", "50ms").exits(3).out.text())
                .isEmpty();
    }

    @Test
    void aLineThatCannotBeFlushedIsNotAcknowledgedAndCostsNoAttempt() throws Exception {
        var full = new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        Run broken = Run.withOutput(full, "tail", address, "job/*", "--group", "workers")
                .listening();
        publish("job/1");
        broken.exits(1);

        Run next = tail("--count", "1").exits(0);

        assertThat(next.json()).map(line -> line.path("attempt").asInt()).containsExactly(1);
    }

    @Test
    void aSignalEndsAMemberGracefully() throws Exception {
        Run member = tail().listening();
        publish("job/1");
        member.out.await("job/1");

        member.signal().exits(130);

        awaitStatus(status -> status.groups().get(0).members().isEmpty());
        assertThat(hub.status().groups().get(0).backlog()).isZero();
    }

    @Test
    void theStatusShowsAGroupAndTheCommandDeletesIt() throws Exception {
        tail("--count", "0", "--ordered").exits(0);
        publish("job/1", "job/2");
        assertThat(Run.start("status", address, "--json")
                        .exits(0)
                        .json()
                        .get(0)
                        .at("/groups/0/backlog")
                        .asInt())
                .isEqualTo(2);
        Run member = tail("--ordered").listening();
        awaitStatus(status -> status.groups().get(0).backlog() == 0);

        assertThat(Run.start("status", address).exits(0).out.text())
                .contains(
                        "group    \"workers\" on \"job/*\", ordered, 1 member",
                        "backlog 0, redeliveries 0",
                        "0 in flight");
        Run.start("delete-group", address, "workers").exits(0);

        assertThat(member.exits(1).err.text()).contains("the group \"workers\" was deleted");
        assertThat(Run.start("delete-group", address, "workers").exits(1).err.text())
                .contains("there is no group");
    }

    @Test
    void aKilledMemberLeavesNoLineOutAndRepeatsOnlyWhatWasInFlight() throws Exception {
        tail("--count", "0").exits(0);
        List<String> jobs = IntStream.range(0, 200).mapToObj(i -> "job/" + i).toList();
        // Nobody reads the victim's output, and these are more than a pipe takes.
        jobs.forEach(job -> bus.publish(job, Map.of("text", "x".repeat(10_000))));
        bus.flush();
        Process victim = new ProcessBuilder(
                        Run.command("tail", address, "job/*", "--group", "workers", "--max-in-flight", "8"))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            awaitStatus(status -> status.groups().get(0).backlog() < jobs.size());
        } finally {
            victim.toHandle().destroyForcibly();
        }
        String printed = new String(victim.getInputStream().readAllBytes(), UTF_8);
        List<JsonNode> before = Run.parse(
                printed.substring(0, printed.lastIndexOf('\n')).lines().toList());

        Run successor = tail().listening();
        awaitStatus(status -> status.groups().get(0).backlog() == 0);
        List<JsonNode> after = successor.signal().exits(130).json();

        assertThat(Stream.concat(before.stream(), after.stream())
                        .map(line -> line.path("tag").asText()))
                .containsAll(jobs)
                .hasSizeLessThanOrEqualTo(jobs.size() + 8);
        assertThat(after).filteredOn(line -> line.path("attempt").asInt() == 2).hasSizeBetween(1, 8);
    }

    @Test
    void aRulesFileSaysWhoMayJoinAndWhoMayDelete() throws Exception {
        String guarded = addressOf("guarded");
        String basics = "publish * *\nsubscribe * *\nstatus *\n";
        Path file = Files.writeString(directory.resolve("rules"), basics + "group * workers\n");
        try (Run strict = Run.start("hub", guarded, "--rules", file.toString()).listening()) {
            Run.start("tail", guarded, "--group", "workers", "--count", "0").exits(0);
            assertThat(Run.start("tail", guarded, "--group", "others")
                            .exits(1)
                            .err
                            .text())
                    .contains("to join the group \"others\"");
            assertThat(Run.start("delete-group", guarded, "workers")
                            .exits(1)
                            .err
                            .text())
                    .contains("to delete the group \"workers\"");

            Files.writeString(file, basics + "admin *\n");
            strict.hangUp().err.await("reloaded 4 rules from");

            Run.start("tail", guarded, "--group", "workers").exits(1);
            Run.start("delete-group", guarded, "workers").exits(0);
            strict.signal().exits(0);
        }
    }

    @Test
    void mistakesAreNamed() throws Exception {
        tail("--count", "0").exits(0);

        assertThat(Run.start("tail", address, "--ordered").exits(2).err.text()).contains("add --group");
        assertThat(tail("--max-in-flight", "0").exits(2).err.text()).contains("1 to 4096");
        assertThat(tail("--since", "1h").exits(1).err.text()).contains("a group cannot start at a time");
        assertThat(tail("more/*").exits(1).err.text()).contains("has other patterns: \"job/*\"");
    }

    private Run tail(String... more) {
        return Run.start(Stream.concat(Stream.of("tail", address, "job/*", "--group", "workers"), Stream.of(more))
                .toArray(String[]::new));
    }
}
