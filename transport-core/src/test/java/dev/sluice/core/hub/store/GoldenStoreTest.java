package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.core.inspect.StoreCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The files under {@code store-v1} were written by the first release with a store, and their bytes must never change. This
 * test can write their beginning again. A real hub wrote the rest, which {@code GoldenHubTest} in transport-tcp opens.
 */
class GoldenStoreTest {
    private static final Path GOLDEN = Path.of("src/test/resources/store-v1");

    @TempDir
    Path temp;

    @Test
    void theSameEventsGiveTheSameBytes() throws IOException {
        write(temp);

        for (String name : filesOf(temp)) {
            assertThat(Files.readAllBytes(GOLDEN.resolve(name))).startsWith(Files.readAllBytes(temp.resolve(name)));
        }
        assertThat(filesOf(temp)).isEqualTo(filesOf(GOLDEN));
    }

    @Test
    void itOpensWithItsEventsStateAndEpochs() throws IOException {
        for (String name : filesOf(GOLDEN)) {
            Files.copy(GOLDEN.resolve(name), temp.resolve(name));
        }
        var events = new ArrayList<String>();
        StoreCheck.Report report = StoreCheck.run(temp, new StoreCheck.Listener() {
            @Override
            public boolean onDelivery(Delivery delivery) {
                if (!(delivery instanceof Event event) || !event.tag().startsWith("n/")) {
                    return true;
                }
                return events.add(String.join(
                        " ",
                        event.tag(),
                        event.data().getString("say"),
                        event.sender().identity(),
                        event.time().toString(),
                        event.cursor()));
            }
        });
        var rig = new StoreRig(new FileDisk(temp), 1 << 20);
        rig.epoch = 3;
        Store store = rig.open();

        assertThat(report.damage()).isEmpty();
        assertThat(events)
                .containsExactly(
                        "n/1 one ada 1970-01-01T00:16:40Z 1-c8fe4e1046dbe83b-2c",
                        "n/2 two ada 1970-01-01T00:16:40Z 1-c8fe4e1046dbe83b-58",
                        "n/3 six ada 1970-01-01T00:16:41Z 1-c8fe4e1046dbe83b-84");
        assertThat(LongStream.of(1, 2).map(store::endOf)).containsExactly(0x58L, 0x84L);
        assertThat(store.recovered().keySet())
                .map(StateKey::kind)
                .as("every kind of state but the runs")
                .containsOnly(2, 3, 4, 5, 8, 9, 10, 11);
        assertThat(rig.warnings).isEmpty();
        store.close();
    }

    private static void write(Path directory) {
        var rig = new StoreRig(new FileDisk(directory), 7 << 10);
        rig.open();
        rig.submit();
        rig.add(Payload.of(Map.of("say", "one")).toByteArray());
        rig.add(Payload.of(Map.of("say", "two")).toByteArray());
        rig.submit();
        rig.loop.pass(Duration.ofSeconds(1));
        rig.reopen();
        rig.add(Payload.of(Map.of("say", "six")).toByteArray());
        rig.submit();
        rig.reopen();
        rig.store().submit(rig.head, Map.of(StoreRig.SESSION, new byte[0]));
        rig.loop.run();
        rig.store().close();
    }

    private static List<String> filesOf(Path directory) throws IOException {
        return new FileDisk(directory)
                .list().stream()
                        .filter(name -> !Names.isHarmless(name))
                        .sorted()
                        .toList();
    }
}
