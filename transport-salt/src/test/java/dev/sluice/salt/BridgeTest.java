package dev.sluice.salt;

import static dev.sluice.salt.Deliveries.GUARD;
import static dev.sluice.salt.Deliveries.assertFails;
import static dev.sluice.salt.Deliveries.nextEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Headers;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bridge from Salt into a hub with a store. */
class BridgeTest {
    private static final BridgeOptions ALL = BridgeOptions.of("salt", "*");
    private static final Gap UNKNOWN = new Gap(Gap.Cause.BRIDGED, OptionalLong.empty());

    @TempDir(factory = WithMockSalt.ShortPath.class)
    Path directory;

    private MockSalt salt;
    private Hub hub;
    private Bus source;
    private Bus target;
    private Inbox record;
    private Bridge bridge;

    @BeforeEach
    void start() throws Exception {
        salt = MockSalt.master(directory);
        hub = bind();
        source = Bus.connect("salt:" + directory + "?framing=bare");
        target = Bus.connect(hub.addresses().get(0));
        record = target.inbox("*");
        bridge = source.bridgeTo(target, ALL);
        bridge.whenLive().get();
        fire("first");
        assertThat(nextEvent(record).tag()).isEqualTo("first");
    }

    @AfterEach
    void stop() {
        source.close();
        target.close();
        hub.close();
        salt.close();
    }

    @Test
    void whatSaltFiresWhileTheHubIsAwayIsRecordedAndCanBeReplayed() throws IOException {
        hub.close();
        fire("meanwhile");
        hub = bind();

        Inbox replay = target.inbox(SubscribeOptions.of("*").fromStart());
        assertThat(nextEvent(replay).tag()).isEqualTo("first");
        Event event = nextEvent(replay);
        assertThat(event.tag()).isEqualTo("meanwhile");
        assertThat(event.payload()).isEqualTo(Payload.of(Map.of("n", 1)));
        assertThat(event.headers()).isEqualTo(Map.of(Headers.ORIGIN, "unverified"));
    }

    @Test
    void aRestartOfTheBridgeIsAGap() throws Exception {
        bridge.close();
        source.bridgeTo(target, ALL).whenLive().get();

        assertThat(record.poll(GUARD)).isEqualTo(UNKNOWN);
    }

    @Test
    void aCutFromSaltIsAGap() throws IOException {
        salt.cutSubscriber();
        fire("later");

        assertThat(record.poll(GUARD)).isEqualTo(UNKNOWN);
        assertThat(nextEvent(record).tag()).isEqualTo("later");
    }

    @Test
    void aTagThatNoHubTakesIsAGapAndTheRestGoOn() throws IOException {
        fire("a\tb");
        fire("later");

        assertThat(record.poll(GUARD)).isEqualTo(UNKNOWN);
        assertThat(nextEvent(record).tag()).isEqualTo("later");
    }

    @Test
    void saltRefusesBridgesAndHeadersByName() {
        assertFails(Reason.UNSUPPORTED, () -> target.bridgeTo(source, ALL))
                .hasMessageContaining("does not support bridges");
        assertFails(Reason.UNSUPPORTED, () -> source.publish("a", Payload.of(Map.of()), Map.of("trace", "1")))
                .hasMessageContaining("does not support headers");
    }

    private Hub bind() {
        return Hub.bind(
                "unix:" + directory.resolve("record"),
                Options.defaults().with("store", directory.resolve("store").toString()));
    }

    private void fire(String tag) throws IOException {
        salt.send(Frames.event(Framing.BARE, tag));
    }
}
