package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Hub;
import dev.sluice.Payload;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TailTest extends HubFixture {
    @Test
    void printsMatchingEventsWithCursorAndSender() throws Exception {
        Run tail = Run.start("tail", address, "a/*", "b", "--count", "2").listening();

        bus.publish("a/1", Map.of("at", Instant.ofEpochSecond(1)));
        publish("c", "b", "b");

        assertThat(tail.exits(0).tags()).containsExactly("a/1", "b");
        assertThat(tail.out.lines().get(0))
                .startsWith("{\"tag\":\"a/1\",\"data\":{\"at\":{\"$ext\":-1,\"base64\":\"AAAAAQ==\"}},\"cursor\":\"")
                .endsWith(
                        ",\"sender\":{\"proof\":\"os_user\",\"identity\":\"" + USER + "\",\"claimedName\":\"test\"}}");
        assertThat(tail.err.lines()).containsExactly("listening on " + address);
    }

    @Test
    void resumesJustAfterAPrintedCursor() throws Exception {
        publish("1", "2", "3");

        Run first =
                Run.start("tail", address, "--from", "start", "--count", "1").exits(0);
        assertThat(Instant.parse(first.json().get(0).get("time").asText()))
                .isBetween(Instant.now().minusSeconds(600), Instant.now());
        String cursor = first.json().get(0).get("cursor").asText();
        Run rest = Run.start("tail", address, "--from", cursor, "--count", "2").exits(0);

        assertThat(first.tags()).containsExactly("1");
        assertThat(rest.tags()).containsExactly("2", "3");
    }

    @Test
    void aMangledCursorIsAMistake() throws Exception {
        assertThat(Run.start("tail", address, "--from", "junk").exits(2).err.text())
                .contains("\"junk\"");
    }

    @Test
    void aSignalNamesTheCursorToGoOnFrom() throws Exception {
        Run tail = Run.start("tail", address).listening();
        publish("1");
        tail.out.await("\n");

        String note = tail.signal().exits(130).err.text();
        publish("2");

        assertThat(note).contains("stopped after 1 event");
        String cursor = note.substring(note.indexOf("--from ") + 7).strip();
        assertThat(Run.start("tail", address, "--from", cursor, "--count", "1")
                        .exits(0)
                        .tags())
                .containsExactly("2");
    }

    @Test
    void aTimeoutFailsOnlyWhenACountIsUnmet() throws Exception {
        Run.start("tail", address, "--timeout", "10ms").exits(0);

        Run counted = Run.start("tail", address, "--timeout", "10ms", "--count", "2");
        assertThat(counted.exits(3).err.text()).contains("timed out after 0 of 2 events");
    }

    @Test
    void aCursorOfAnotherHubGivesAGapThatIsNotCounted() throws Exception {
        publish("here");
        Run here = Run.start("tail", address, "--from", "start", "--count", "1").exits(0);
        String cursor = here.json().get(0).get("cursor").asText();
        try (Hub other = Hub.bind(addressOf("other"))) {
            Run.start("send", addressOf("other"), "there").exits(0);

            Run tail = Run.start("tail", addressOf("other"), "--from", cursor, "--count", "1");

            assertThat(tail.exits(0).out.lines())
                    .hasSize(2)
                    .startsWith("{\"gap\":{\"cause\":\"other_hub\",\"lost\":null}}");
        }
    }

    @Test
    void aBlockedStdoutSlowsNobodyAndEveryEventIsPrintedOrCounted() throws Exception {
        var blocked = new BlockedOutput();
        Run tail = Run.withOutput(blocked, "tail", address).listening();
        for (int i = 0; i < 100; i++) {
            bus.publish("large", Map.of("bytes", new byte[100_000]));
        }
        publish("last");
        blocked.release();
        blocked.printed.await("\"last\"");
        tail.signal().exits(130);

        List<JsonNode> lines = Run.parse(blocked.printed.lines());
        long lost =
                lines.stream().mapToLong(line -> line.at("/gap/lost").asLong()).sum();
        assertThat(lost).isPositive();
        assertThat(lost + lines.stream().filter(line -> line.has("tag")).count())
                .isEqualTo(101);
        assertThat(hub.status().traffic().expiredHolds()).isZero();
    }

    @Test
    void aFailingStdoutEndsItLoudly() throws Exception {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        Run tail = Run.withOutput(full, "tail", address).listening();

        publish("a");

        assertThat(tail.exits(1).err.lines())
                .containsExactly("listening on " + address, "sluice: cannot write to stdout: No space left on device");
    }

    @Test
    void aMalformedPayloadIsPrintedAsBytesAndTheNextFollows() throws Exception {
        Run tail = Run.start("tail", address, "--count", "2").listening();

        bus.publish("bad", Payload.wrap(new byte[] {(byte) 0x81}));
        publish("good");

        assertThat(tail.exits(0).tags()).containsExactly("bad", "good");
        assertThat(tail.out.lines().get(0)).contains("\"error\":\"malformed", "\"payload\":{\"$bin\":\"gQ==\"}");
    }

    @Test
    void prettyMarksTheClaimedNameAndEscapesControls() throws Exception {
        Run tail = Run.start("tail", address, "--pretty", "--count", "1").listening();

        bus.publish("a" + (char) 0x202E, Map.of("s", "é\033[2J\u009b"));

        assertThat(tail.exits(0).out.text())
                .contains("a\\u202e", "from user:" + USER + " (claims \"test\")\n")
                .contains("{\n  \"s\": \"é\\u001B[2J\\u009b\"\n}");
    }

    @Test
    void aLazyTailWaitsForItsHub() throws Exception {
        Run tail = Run.start("tail", addressOf("late") + "?lazy=true", "--count", "1");
        try (Hub late = Hub.bind(addressOf("late"))) {
            tail.listening();
            Run.start("send", addressOf("late"), "a").exits(0);

            assertThat(tail.exits(0).tags()).containsExactly("a");
        }
    }
}
