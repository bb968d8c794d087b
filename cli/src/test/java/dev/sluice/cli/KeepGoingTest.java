package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Inbox;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeepGoingTest extends HubFixture {
    private static final String LARGE = "{\"tag\": \"large\", \"data\": {\"s\": \"" + "x".repeat(1_470_000) + "\"}}\n";

    @Test
    void linesThatCannotBeSentAreReportedAndTheRestGoInOrder() throws Exception {
        Inbox inbox = bus.inbox("*");
        String input = LARGE + line("one") + "{\"tag\":\n" + line("") + LARGE + line("two");

        Run send = Run.withInput(input, "send", address, "--lines", "-", "--keep-going");

        assertThat(send.exits(1).err.text())
                .containsSubsequence(
                        "line 1: skipped", "1048576", "line 3: skipped", "line 4: skipped", "line 5: skipped")
                .endsWith("2 events sent, 4 lines skipped\n");
        assertThat(List.of(next(inbox).tag(), next(inbox).tag())).containsExactly("one", "two");
    }

    @Test
    void withNothingToSkipItSucceedsQuietly() throws Exception {
        Run send = Run.withInput(line("one"), "send", address, "--lines", "-", "--keep-going");

        assertThat(send.exits(0).err.text()).isEmpty();
    }

    @Test
    void withoutTheFlagALargeLineStopsAndNamesIt() throws Exception {
        Run send = Run.withInput(line("one") + LARGE + line("two"), "send", address, "--lines", "-");

        assertThat(send.exits(1).err.text()).contains("line 2", "--keep-going", "1 event sent");
    }

    private static String line(String tag) {
        return "{\"tag\": \"" + tag + "\", \"data\": {}}\n";
    }
}
