package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Inbox;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeadersTest extends HubFixture {
    @Test
    void headersGoFromSendThroughTailAndBack() throws Exception {
        Inbox inbox = bus.inbox("*");
        Run.start("send", address, "a", "--header", "trace=x=1, y", "--header", "empty=")
                .exits(0);
        Run.start("send", address, "b").exits(0);

        Run tail = Run.start("tail", address, "--from", "start", "--count", "2").exits(0);
        Run.withInput(tail.out.text(), "send", address, "--lines", "-").exits(0);

        assertThat(tail.json()).map(line -> line.has("headers")).containsExactly(true, false);
        for (int round = 0; round < 2; round++) {
            assertThat(next(inbox).headers()).isEqualTo(Map.of("trace", "x=1, y", "empty", ""));
            assertThat(next(inbox).headers()).isEmpty();
        }
    }

    @Test
    void aBridgedLineIsSentWithoutTheBridgesHeadersAndWithOneWarning() throws Exception {
        Inbox inbox = bus.inbox("*");
        String line =
                "{\"tag\": \"a\", \"data\": {}, \"headers\": {\"h\": \"1\", \"via\": \"2\", \"origin\": \"user:root\"}}\n";

        Run send = Run.withInput(line + line, "send", address, "--lines", "-").exits(0);

        assertThat(send.err.lines())
                .filteredOn(text -> text.contains("left out"))
                .hasSize(1);
        assertThat(next(inbox).headers()).isEqualTo(Map.of("h", "1"));
    }

    @Test
    void quotesAndBackslashesInAValueAreText() throws Exception {
        Inbox inbox = bus.inbox("*");

        Run send = Run.start("send", address, "a", "--header", "open=\"x\\", "--header", "both=\"y\"");

        assertThat(send.exits(0).err.text()).isEmpty();
        assertThat(next(inbox).headers()).isEqualTo(Map.of("open", "\"x\\", "both", "\"y\""));
    }

    @Test
    void aHeaderWithoutAValueOrWithTwoIsBadInput() throws Exception {
        Run bare = Run.start("send", address, "a", "--header", "h");
        Run twice = Run.start("send", address, "a", "--header", "h=1", "--header", "h=2");

        assertThat(bare.exits(2).err.text()).contains("write it as NAME=VALUE");
        assertThat(twice.exits(2).err.text()).contains("the header \"h\" is given twice");
    }

    @Test
    void badHeadersAreBadInput() throws Exception {
        String line = "{\"tag\": \"a\", \"data\": {}, \"headers\": {\"h\": 1}}\n";

        assertThat(Run.start("send", address, "a", "--header", "via=1")
                        .exits(2)
                        .err
                        .text())
                .contains("reserved");
        assertThat(Run.withInput(line, "send", address, "--lines", "-")
                        .exits(2)
                        .err
                        .text())
                .contains("line 1", "an object of strings");
    }
}
