package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Payload;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a client knows after its hub has closed and come back. */
class GracefulRestartTest {
    private final World world = new World(1);

    @ParameterizedTest
    @CsvSource({"1,false", "2,false", "3,false", "1,true"})
    void aStalledWriterStillReadsItsHubsLastAnswerAfterRestarts(int restarts, boolean readerWasCut) {
        var hub = new SimHub(world, Map.of("logSize", "256KiB"));
        var client = new SimSession(world, hub, Map.of("name", "job"));
        world.runFor(Duration.ofSeconds(1));
        CompletableFuture<Void> receipt = client.bus.publishWithReceipt("a", Payload.wrap(new byte[10]), Duration.ZERO);
        world.runUntil("it is sent", () -> client.queue.sent() == client.queue.end());
        client.writer.stalledUntil = Long.MAX_VALUE;
        world.runFor(Duration.ofSeconds(1));

        for (int i = 0; i < restarts; i++) {
            if (readerWasCut) {
                world.links.stream().filter(link -> link.runsOn(client.reader)).forEach(SimLink::cut);
            }
            hub.close();
            world.runUntil("the hub is back", () -> {
                hub.record();
                return hub.isSteady();
            });
            world.runFor(Duration.ofSeconds(5));
        }
        assertThat(receipt).isNotDone();
        client.writer.stalledUntil = 0;
        // The loop gets to its tasks before it reads its socket.
        IntStream.range(0, 10).forEach(i -> client.writer.step());
        world.runUntil("it has an outcome", receipt::isDone);

        assertThat(receipt).isCompleted();
    }
}
