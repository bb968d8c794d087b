package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Rule;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SendTest extends HubFixture {
    private static final String LINE = "{\"tag\": \"good\", \"data\": {}}\n";
    private static final String IMPATIENT = "?lazy=true&publishTimeout=10ms&closeTimeout=50ms";

    @Test
    void takesDataFromAnArgumentOrStdinOrNowhere() throws Exception {
        Inbox inbox = bus.inbox("*");

        Run.start("send", address, "a", "{\"n\": 1}").exits(0);
        Run.withInput("{\r\n  \"n\": 2\r\n}", "send", address, "b", "-").exits(0);
        Run.start("send", address, "@${c}").exits(0);

        assertThat(next(inbox).data()).isEqualTo(Map.of("n", 1L));
        assertThat(next(inbox).data()).isEqualTo(Map.of("n", 2L));
        Event last = next(inbox);
        assertThat(last.tag()).isEqualTo("@${c}");
        assertThat(last.data()).isEmpty();
    }

    @Test
    void failsWithoutAHub() throws Exception {
        assertThat(Run.start("send", addressOf("absent"), "a").exits(1).err.text())
                .contains("absent");
    }

    @Test
    void saysOnceThatItGaveUp() throws Exception {
        Run send = Run.start("send", addressOf("absent") + IMPATIENT, "a");

        assertThat(send.exits(1).err.lines()).singleElement().asString().contains("never sent", "raise publishTimeout");
    }

    @Test
    void aSignalDoesNotHideThatTheEventIsUnconfirmed() throws Exception {
        Run send = Run.start("send", addressOf("absent") + "?lazy=true&publishTimeout=1h", "a");

        assertThat(send.signal().exits(130).err.lines())
                .singleElement()
                .asString()
                .contains("stopped by a signal; ", "never sent");
    }

    @Test
    void saysOnceThatALineNeverLeft() throws Exception {
        Run send = Run.withInput(LINE, "send", addressOf("absent") + IMPATIENT, "--lines", "-");

        assertThat(send.exits(1).err.lines())
                .singleElement()
                .asString()
                .startsWith("sluice: line 1: ")
                .endsWith("raise publishTimeout; 0 events sent, 1 never sent");
    }

    @Test
    void warnsOfAnInputWithoutEvents() throws Exception {
        assertThat(Run.withInput("\n", "send", address, "--lines", "-")
                        .exits(0)
                        .err
                        .text())
                .contains("no events");
    }

    @Test
    void skipsBlankLinesAndWarnsOfGapLines() throws Exception {
        String gap = "{\"gap\":{\"cause\":\"overrun\",\"lost\":7}}";
        Path file = Files.writeString(directory.resolve("f"), LINE + " \n" + gap + "\n" + LINE.strip());

        Run send = Run.start("send", address, "--lines", file.toString()).exits(0);

        assertThat(send.err.lines()).singleElement().asString().contains("line 3", gap);
        assertThat(hub.status().traffic().events()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"tag": "a", "data": {}                    | cut short
            {"tag": "a", "dta": {}}                    | "data" is missing
            {"tag": "a", "tag": "b", "data": {}}       | "tag" is repeated
            {"tag": 1, "data": {}}                     | not a string
            {"tag": "a\\n", "data": {}}                | control character
            {"tag": "a", "data": null}                 | must be a JSON object
            [{"tag": "a", "data": {}}]                 | jq -c
            """)
    void stopsAtABadLineWithATrueCount(String bad, String cause) throws Exception {
        Run send = Run.withInput(LINE.repeat(300) + "\n" + bad + "\n" + LINE, "send", address, "--lines", "-");

        assertThat(send.exits(2).err.text()).contains("line 302: ", cause, "; 300 events sent\n");
        assertThat(hub.status().traffic().events()).isEqualTo(300);
    }

    @Test
    void sendsNothingAfterAnEventThatIsTooLarge() throws Exception {
        String large = "{\"tag\": \"a\", \"data\": {\"s\": \"" + "x".repeat(1 << 20) + "\"}}\n";

        Run send = Run.withInput(large + LINE, "send", address, "--lines", "-").exits(1);

        assertThat(send.err.text()).contains("line 1: ", "maxEventSize", "0 events sent");
        assertThat(hub.status().traffic().events()).isZero();
    }

    @Test
    void countsWhatTheHubTookAroundADeniedLine() throws Exception {
        String guarded = addressOf("guarded");
        try (Hub strict = Hub.bind(guarded, Options.defaults().withRule(Rule.publish("*", "good")))) {
            String input = LINE.repeat(10) + LINE.replace("good", "evil") + LINE.repeat(10);

            Run send = Run.withInput(input, "send", guarded, "--lines", "-").exits(1);

            long accepted = strict.status().traffic().events();
            assertThat(send.err.text()).contains("line 11: ", "denied", "; " + accepted + " events sent", "1 refused");
        }
    }

    @Test
    void sendsMoreLinesThanItKeepsReceiptsFor() throws Exception {
        Run send = Run.withInput(LINE.repeat(20_000), "send", address, "--lines", "-");

        assertThat(send.exits(0).err.text()).isEmpty();
        assertThat(hub.status().traffic().events()).isEqualTo(20_000);
    }

    @Test
    void showsProgressOnATerminal() throws Exception {
        var shown = new AtomicBoolean();
        InputStream untilShown = new ByteArrayInputStream(LINE.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
                if (available() == 0 && !shown.get()) {
                    reset();
                }
                return super.read(bytes, offset, length);
            }
        };

        Run send = Run.withInput(untilShown, true, "send", address, "--lines", "-");
        send.err.await(" read");
        shown.set(true);

        assertThat(send.exits(0).err.text())
                .containsPattern("^\r\033\\[K\\d+ events? sent, [\\d.]+ \\w+ read")
                .endsWith("\r\033[K" + Human.count(hub.status().traffic().events(), "event") + " sent\n");
    }
}
