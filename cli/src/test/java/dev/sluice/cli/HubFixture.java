package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A hub with a small log, and a client of it, for each test. */
abstract class HubFixture {
    static final String USER = System.getProperty("user.name");

    @TempDir
    Path directory;

    String address;
    Hub hub;
    Bus bus;

    @BeforeEach
    void bind() {
        address = addressOf("bus");
        hub = Hub.bind(address, Options.defaults().with("logSize", "4MiB"));
        bus = Bus.connect(address, Options.defaults().with("name", "test"));
    }

    @AfterEach
    void unbind() {
        try (Hub closing = hub) {
            bus.close();
        }
    }

    String addressOf(String name) {
        return "unix:" + directory.resolve(name);
    }

    void publish(String... tags) {
        for (String tag : tags) {
            bus.publish(tag, Map.of());
        }
        bus.flush();
    }

    void awaitStatus(Predicate<Status> condition) {
        long deadline = System.nanoTime() + SECONDS.toNanos(Run.DEADLINE_SECONDS);
        for (Status status = hub.status(); !condition.test(status); status = hub.status()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left, at %s", status)
                    .isPositive();
        }
    }

    static Event next(Inbox inbox) {
        Delivery delivery = inbox.poll(Duration.ofSeconds(Run.DEADLINE_SECONDS));
        assertThat(delivery).isInstanceOf(Event.class);
        return (Event) delivery;
    }
}
