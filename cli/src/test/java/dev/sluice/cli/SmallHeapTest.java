package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Payload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Legal events that grow the most, in a process with a heap of 32 MiB. */
class SmallHeapTest extends HubFixture {
    private static final Payload NESTED = Payload.of(Map.of("a", Collections.nCopies(340_000, List.of(List.of(0)))));

    @Test
    void tailPrintsWhatFitsAndGivesTheRestAsBytes() throws Exception {
        bus.publish("empty", Map.of("a", Collections.nCopies(1_000_000, List.of())));
        bus.publish("nested", NESTED);
        bus.publish("controls", Map.of("a", "\u007f".repeat(1_000_000)));
        publish("next");

        try (Run tail = child("tail", address, "--from", "start", "--count", "4")) {
            List<JsonNode> lines = tail.exits(0).json();

            assertThat(lines.get(0).at("/data/a").size()).isEqualTo(1_000_000);
            assertThat(lines.get(1).get("error").asText()).contains("too large to decode", "the limit is", "-Xmx");
            assertThat(lines.get(1).at("/payload/$bin").binaryValue()).isEqualTo(NESTED.toByteArray());
            assertThat(lines.get(2).at("/data/a").asText()).hasSize(1_000_000);
            assertThat(lines.get(3).get("tag").asText()).isEqualTo("next");
        }
    }

    @Test
    void gatherPrintsRepliesWhoseTextIsLargerThanTheHeap() throws Exception {
        Object deep = Collections.nCopies(80_000, 0);
        for (int i = 0; i < 250; i++) {
            deep = List.of(deep);
        }
        Payload indented = Payload.of(Map.of("a", deep));
        bus.subscribe("run", job -> {
            bus.publish("ret/one", NESTED);
            bus.publish("ret/two", indented);
        });

        try (Run gather =
                child("gather", address, "run", "--replies=ret/{name}", "--count=2", "--timeout=1m", "--pretty")) {
            String text = gather.exits(0).out.text();

            assertThat(text.length()).isGreaterThan(32 << 20);
            assertThat(text.substring(0, 1000)).containsSubsequence("ret/one", "too large to decode", "ret/two");
        }
    }

    @Test
    void anOrdinaryHeapDecodesThemAll() {
        assertThat(NESTED.data().getList("a")).isEqualTo(Collections.nCopies(340_000, List.of(List.of(0L))));
    }

    private static Run child(String... arguments) throws Exception {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        return Run.child(new ProcessBuilder(command));
    }
}
