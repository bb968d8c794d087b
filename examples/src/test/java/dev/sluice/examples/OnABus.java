package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Hub;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a hub of its own and a client of it. */
abstract class OnABus {
    static final Duration HANG = Duration.ofSeconds(60);

    @TempDir
    Path directory;

    String address;
    Hub hub;
    Bus bus;

    @BeforeEach
    void open() {
        address = "unix:" + directory.resolve("bus");
        hub = Hub.bind(address);
        bus = Bus.connect(address);
    }

    @AfterEach
    void close() {
        try (Hub last = hub) {
            bus.close();
        }
    }
}
