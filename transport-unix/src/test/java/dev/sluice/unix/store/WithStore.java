package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.TransportUnderTest;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A store's directory for each test, and numbered events of 1 KiB. */
abstract class WithStore implements TransportUnderTest {
    static final int EVENT_SIZE = 1024;
    static final int EVENTS_PER_MIB = (1 << 20) / EVENT_SIZE;
    static final String TAG = "job";
    static final SubscribeOptions JOBS = SubscribeOptions.of(TAG).withHold(Duration.ofHours(1));

    Rig rig;
    Path store;

    @Override
    public String freshAddress(Path directory) {
        return "unix:" + directory;
    }

    @BeforeEach
    void chooseDirectory(Rig rig) {
        this.rig = rig;
        this.store = rig.directory().resolve("store");
    }

    /** The test's address with the store, the smallest log, and more settings. */
    String hubAddress(String... settings) {
        return rig.address() + "?logSize=256KiB&store=" + store
                + String.join("", Stream.of(settings).map(each -> "&" + each).toList());
    }

    Hub hub(String... settings) {
        return rig.bind(hubAddress(settings), rig.hubOptions());
    }

    /** Starts a hub in a process of its own, and waits until it listens. */
    Child hubProcess(String... settings) {
        return listening(Child.java(List.of(), HubProgram.class, hubAddress(settings)));
    }

    Child listening(List<String> command) {
        Child hub = Child.start(rig, command);
        hub.expect(HubProgram.BOUND);
        return hub;
    }

    /** One run of a hub, in which it accepts these events. */
    void runWith(int from, int to, String... settings) {
        try (Hub hub = hub(settings);
                Bus bus = rig.bus()) {
            publish(bus, from, to);
        }
    }

    /** The store's segments, oldest first. */
    List<Path> segments() {
        return files().stream().filter(file -> file.toString().endsWith(".log")).toList();
    }

    List<Path> files() {
        try (Stream<Path> files = Files.list(store)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Publishes the events from one number up to but not including another, and waits until they are accepted. */
    static void publish(Bus bus, long from, long to) {
        for (long n = from; n < to; n++) {
            bus.publish(TAG, Payloads.sized(n, EVENT_SIZE));
        }
        bus.flush();
    }

    /** Expects exactly those events next, byte for byte, and returns the last. */
    static Event expect(Inbox inbox, long from, long to) {
        Event event = null;
        for (long n = from; n < to; n++) {
            event = Await.event(inbox);
            assertThat(numberOf(event)).isEqualTo(n);
        }
        return event;
    }

    /** The number of an event whose bytes are as they were published. */
    static long numberOf(Event event) {
        long n = Payloads.numberOf(event);
        assertThat(event.payload()).isEqualTo(Payloads.sized(n, EVENT_SIZE));
        return n;
    }

    static Gap expectGap(Inbox inbox) {
        Delivery next = inbox.poll(Await.PATIENCE);
        assertThat(next).isInstanceOf(Gap.class);
        return (Gap) next;
    }
}
