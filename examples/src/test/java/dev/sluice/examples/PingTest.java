package dev.sluice.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipe for a unit test: a real hub in a temporary directory. */
class PingTest {
    @Test
    void aPingIsAnsweredWithItsPayload(@TempDir Path directory) {
        String address = "unix:" + directory.resolve("bus");
        try (Hub hub = Hub.bind(address);
                Bus bus = Bus.connect(address)) {
            bus.subscribe("ping", ping -> bus.publish("pong", ping.payload())); // the code under test
            Inbox pongs = bus.inbox("pong");

            bus.publish("ping", Map.of("n", 1));

            Event pong = assertInstanceOf(Event.class, pongs.poll(Duration.ofSeconds(30)));
            assertEquals(1, pong.data().getLong("n"));
        }
    }
}
