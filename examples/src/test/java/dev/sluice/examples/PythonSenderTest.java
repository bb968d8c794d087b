package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.Sender;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sender knows only docs/protocol.md, so this checks the page against the hub. */
@EnabledIf(value = "hasPython", disabledReason = "python3 is not installed")
class PythonSenderTest extends OnABus {
    static boolean hasPython() {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(entry -> Files.isExecutable(Path.of(entry, "python3")));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1_000_000})
    void anEventArrivesByteForByteInOneFrameOrMany(int size) throws Exception {
        Inbox inbox = bus.inbox("job/*");
        Payload payload = payload(size);

        Child sender = send("job/42/ret", payload);

        assertThat(sender.exitCode()).as(sender.err()).isZero();
        Event event = (Event) inbox.poll(HANG);
        assertThat(event.tag()).isEqualTo("job/42/ret");
        assertThat(event.payload()).isEqualTo(payload);
        assertThat(event.sender().proof()).isEqualTo(Sender.Proof.OS_USER);
    }

    @Test
    void aRefusalFailsWithTheHubsReason() throws Exception {
        assertFails(send("job/42/ret", payload(1 << 20)), "maxEventSize");
    }

    @Test
    void aBadTagFailsWithTheHubsReason() throws Exception {
        assertFails(send("job\n42", payload(1)), "tag");
    }

    private void assertFails(Child sender, String reason) {
        assertThat(sender.exitCode()).isOne();
        assertThat(sender.err()).contains(reason).hasLineCount(1);
        assertThat(hub.status().traffic().events()).isZero();
    }

    private Child send(String tag, Payload payload) throws Exception {
        List<String> command = List.of(
                "python3", "python/sluice_send.py", directory.resolve("bus").toString(), tag);
        return Child.run(directory, command, payload.toByteArray());
    }

    private static Payload payload(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return Payload.of(Map.of("bytes", bytes));
    }
}
