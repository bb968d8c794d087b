package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands on a hub with a store, which has had the events job/1, log/2 and job/3. */
class StoreCommandTest extends HubFixture {
    private String store;
    private Instant beforeLast;

    @Override
    @BeforeEach
    void bind() {
        address = addressOf("bus");
        store = directory.resolve("store").toString();
        hub = Hub.bind(address, Options.defaults().with("store", store));
        bus = Bus.connect(address);
        publish("job/1", "log/2");
        beforeLast = Instant.now().plusMillis(1);
        awaitStatus(status -> Instant.now().isAfter(beforeLast));
        publish("job/3");
    }

    @Test
    void aSoundStoreGetsAReportAndCodeZero() throws Exception {
        unbind();

        Run check = Run.start("store", store).exits(0);

        assertThat(check.out.text())
                .containsSubsequence("in 1 segment, format 1", "events   3, from 20", "ok: no damage");
        assertThat(check.err.text()).isEmpty();
        JsonNode json = Run.start("store", store, "--json").exits(0).json().get(0);
        assertThat(json.fieldNames())
                .toIterable()
                .containsExactly("version", "segments", "bytes", "events", "oldest", "newest", "tornBytes", "damage");
        assertThat(json.get("bytes").asLong()).isEqualTo(Files.size(segment()));
    }

    @Test
    void printsTheSameLinesAsTail() throws Exception {
        Run tail = Run.start("tail", address, "--from", "start", "--count", "3").exits(0);
        unbind();

        Run print = Run.start("store", store, "--events").exits(0);

        assertThat(print.out.lines()).isEqualTo(tail.out.lines());
        assertThat(print.err.text()).contains("ok: no damage");
        assertThat(Run.start("store", store, "job/*").exits(0).tags()).containsExactly("job/1", "job/3");
        assertThat(Run.start("store", store, "--since", beforeLast.toString())
                        .exits(0)
                        .tags())
                .containsExactly("job/3");
    }

    @Test
    void damageIsNamedAndExitsThree() throws Exception {
        unbind();
        Files.writeString(segment(), Files.readString(segment(), ISO_8859_1).replace("log/2", "log/X"), ISO_8859_1);

        Run print = Run.start("store", store, "--events").exits(3);

        assertThat(print.tags()).containsExactly("job/1", "", "job/3");
        assertThat(print.json().get(1).at("/gap/cause").asText()).isEqualTo("unreadable");
        assertThat(print.err.text()).contains(segment().getFileName() + " at offset ", "DAMAGED in 1 place");
    }

    @Test
    void aTornTailIsNoDamageAndStaysAsItIs() throws Exception {
        unbind();
        Files.write(segment(), new byte[100], StandardOpenOption.APPEND);
        byte[] before = Files.readAllBytes(segment());

        assertThat(Run.start("store", store).exits(0).out.text()).contains("torn     100 B", "ok: no damage");
        assertThat(segment()).hasBinaryContent(before);
    }

    @Test
    void aRunningHubsStoreAndWhatIsNoStoreAreRefused() throws Exception {
        assertThat(Run.start("store", store).exits(1).err.text()).contains("in use");
        for (Path wrong : List.of(directory, directory.resolve("absent"), segment())) {
            assertThat(Run.start("store", wrong.toString()).exits(2).err.text()).contains(wrong.toString());
        }
        assertThat(directory.resolve("absent")).doesNotExist();
    }

    @Test
    void showsProgressOnATerminal() throws Exception {
        for (int i = 0; i < 4; i++) {
            bus.publish("large", Map.of("data", new byte[900_000]));
        }
        unbind();

        Run check = Run.withInput(InputStream.nullInputStream(), true, "store", store)
                .exits(0);

        assertThat(check.err.text()).contains("\r", "MiB of 3.4 MiB").endsWith("checked 3.4 MiB\n");
    }

    @Test
    void tailBeginsAtATime() throws Exception {
        assertThat(Run.start("tail", address, "--since", "2h", "--count", "3")
                        .exits(0)
                        .tags())
                .containsExactly("job/1", "log/2", "job/3");
        assertThat(Run.start("tail", address, "--since", beforeLast.toString(), "--count", "1")
                        .exits(0)
                        .tags())
                .containsExactly("job/3");
    }

    @Test
    void theStatusShowsTheStore() throws Exception {
        JsonNode json =
                Run.start("status", address, "--json").exits(0).json().get(0).get("store");

        assertThat(json.get("size").asLong()).isEqualTo(1L << 30);
        assertThat(json.get("used").asLong()).isPositive();
        assertThat(Instant.parse(json.get("oldest").asText())).isBefore(beforeLast);
        assertThat(json.get("longestSync").asDouble()).isPositive();
        assertThat(Run.start("status", address).exits(0).out.text())
                .containsPattern(
                        "store    .* of 1 GiB used, oldest event 20.*\n +sync always, \\d+ syncs; lately [0-9.]+ms on average");
    }

    private Path segment() throws IOException {
        try (var files = Files.newDirectoryStream(Path.of(store), "*.log")) {
            return files.iterator().next();
        }
    }
}
