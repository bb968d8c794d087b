package dev.sluice.salt;

import static dev.sluice.salt.Deliveries.assertFails;
import static dev.sluice.salt.Deliveries.nextEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.RawString;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.syntax.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest {
    @TempDir
    Path directory;

    @Test
    void withoutAFramingItListensButNeverTouchesThePullSocket() throws IOException {
        Payload empty = Payload.of(Map.of());
        try (MockSalt salt = MockSalt.master(directory);
                Bus bus = Bus.connect("salt:" + directory)) {
            Inbox inbox = bus.inbox("*");
            salt.send(Frames.event(Framing.PREFIXED, "heard"));
            assertThat(nextEvent(inbox).tag()).isEqualTo("heard");

            assertFails(Reason.UNSUPPORTED, () -> bus.publish("t", empty))
                    .hasMessageContainingAll("framing=bare for Salt up to 3006.25", "framing=prefixed for 3006.26");
            assertFails(Reason.UNSUPPORTED, () -> bus.tryPublish("t", empty));
            assertFails(
                    Reason.UNSUPPORTED, () -> bus.publishWithReceipt("t", empty).join());
            bus.flush();
            assertThat(salt.pullWasTouched()).isFalse();
        }
    }

    @Test
    void aRefusedEventSendsNothingAndTheConnectionLivesOn() throws IOException {
        try (MockSalt salt = MockSalt.master(directory);
                Bus bus = Bus.connect("salt:" + directory + "?framing=bare&maxEventSize=100")) {
            assertFails(Reason.MALFORMED, () -> bus.publish("t", Map.of("s", new RawString(new byte[] {-1}))));
            assertFails(Reason.MALFORMED, () -> bus.publish("t", Map.of(List.of(1), 1)));
            assertFails(Reason.TOO_LARGE, () -> bus.publish("t", Map.of(1, new byte[97])))
                    .hasMessageContainingAll("101 bytes", "limit is 100", "maxEventSize");
            assertThatIllegalArgumentException().isThrownBy(() -> bus.publish("a\n\nb", Map.of()));
            bus.publish("fits", Map.of(1, new byte[96]));

            assertThat(salt.receive(Framing.BARE).tag()).isEqualTo("fits");
        }
    }

    @Test
    void refusesWhatSaltCannotHonour() throws IOException {
        SubscribeOptions all = SubscribeOptions.of("*");
        try (MockSalt salt = MockSalt.master(directory);
                Bus bus = Bus.connect("salt:" + directory)) {
            assertFails(Reason.UNSUPPORTED, () -> bus.inbox(all.fromStart())).hasMessageContaining("no log");
            assertFails(Reason.UNSUPPORTED, () -> bus.inbox(all.after("1-1-1"))).hasMessageContaining("no log");
            assertFails(Reason.UNSUPPORTED, () -> bus.inbox(all.withHold(Duration.ofSeconds(1))))
                    .hasMessageContaining("cannot be held");
            assertFails(Reason.UNSUPPORTED, () -> bus.join(Membership.of("g"), all, event -> {}))
                    .hasMessageContaining("groups");
            assertFails(Reason.UNSUPPORTED, () -> bus.deleteGroup("g")).hasMessageContaining("groups");
            assertFails(Reason.UNSUPPORTED, bus::status).hasMessageContaining("no status");
            assertFails(Reason.UNSUPPORTED, () -> bus.request("t", Payload.of(Map.of()), Duration.ofHours(1)))
                    .hasMessageContaining("requests");
            assertFails(Reason.UNSUPPORTED, () -> bus.serve("t", Event::payload))
                    .hasMessageContaining("requests");
            assertFails(Reason.UNSUPPORTED, bus::present).hasMessageContaining("presence");
            assertThat(bus.inbox(all.withHold(Duration.ZERO)).cursor()).isEmpty();
        }
        assertFails(Reason.UNSUPPORTED, () -> Hub.bind("salt:" + directory)).hasMessageContaining("client only");
    }

    @ParameterizedTest
    @ValueSource(strings = {"?io=auto", "?io=nio&framing=bare"})
    void connectingSaysWhySaltIsNotThere(String settings) throws IOException {
        assertFails(Reason.UNREACHABLE, () -> Bus.connect("salt:" + directory + settings))
                .hasMessageContaining("has no master_event_pub.ipc");
        MockSalt.master(directory).close();
        assertFails(Reason.UNREACHABLE, () -> Bus.connect("salt://" + directory + settings))
                .hasMessageContainingAll("master_event_pub.ipc\"", "Salt is not running");

        String ports;
        try (MockSalt gone = MockSalt.tcp()) {
            ports = "&pub=" + gone.pubPort() + "&pull=" + gone.pullPort();
        }
        assertFails(Reason.UNREACHABLE, () -> Bus.connect("salt://127.0.0.1" + settings + ports))
                .hasMessageContaining("ipc_mode: tcp");
    }

    @ParameterizedTest
    @CsvSource({
        "salt:, names no directory",
        "salt:DIR?framing=auto, 'one of bare, prefixed'",
        "salt:DIR?hold=1h, unknown setting \"hold\"",
        "salt:DIR?pub=1, unknown setting \"pub\"",
        "salt:DIR?maxEventSize=65MiB, maxEventSize",
        "salt://127.0.0.1?id=web01, unknown setting \"id\"",
        "salt://127.0.0.1:1, not a host alone",
        "salt://, not a host alone",
        "salt://127.0.0.1?pull=1, give both",
        "salt://127.0.0.1?pub=1&framing=bare, give both",
        "salt://127.0.0.1?pub=0&pull=1, 1 to 65535",
    })
    void aWrongAddressIsRefusedBeforeConnecting(String address, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SaltConfig.of(Address.parse(address.replace("DIR", directory.toString()), Map.of())))
                .withMessageContaining(message);
    }
}
