package dev.sluice.tcp;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A hub opens the store that a hub of the first release with a store has left. That hub had rules and
 * {@code maxEventSize=1KiB}. This one has neither, so what it refuses or holds back it knows from the store. It runs on TLS
 * because a certificate's identity is the same on every machine.
 */
class GoldenHubTest implements OverTls {
    private static final Path GOLDEN = Path.of("../transport-core/src/test/resources/store-v1");
    private static final long HUB_ID = 0xbb0f1798a3773419L;
    private static final long LAST_EPOCH = 0xc8fe4e1046dbe83bL;
    private static final String LAST_CURSOR = "1-c8fe4e1046dbe83b-36e";

    @BeforeEach
    void bindOnACopy(Rig rig) throws IOException {
        Path copy = rig.directory();
        try (Stream<Path> files = Files.list(GOLDEN)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
        }
        rig.hub("store=" + copy);
    }

    @Test
    void itsEventsHaveTheirSendersHeadersAndTimes(Rig rig) {
        Inbox all = rig.bus().inbox(SubscribeOptions.of("*", "$sluice/dead/*").fromStart());

        List<Delivery> stored =
                Stream.generate(() -> all.poll(Await.PATIENCE)).limit(13).toList();

        assertThat(stored)
                .map(GoldenHubTest::describe)
                .containsExactly(
                        "n/1 by ada as job {}",
                        "n/2 by ada as job {}",
                        "n/3 by ada as job {}",
                        "raw/1 by client as raw {}",
                        "raw/4 by client as raw {}",
                        "up/1 by client as link {origin=cert:client, via=1d814060e7481083}",
                        "BRIDGED 1",
                        "up/3 by client as link {origin=cert:client, via=1d814060e7481083}",
                        "job/web1/bad by master as boss {trace=4bf9}",
                        "$sluice/dead/workers/job/web1/bad by master as boss"
                                + " {sluice-error=java.lang.IllegalStateException: no such host, trace=4bf9}",
                        "job/web2/waiting by master as boss {}",
                        "job/web1/failed by master as boss {}",
                        "job/web1/done by master as boss {note=grüße, trace=a3ce}");
        var last = (Event) stored.get(12);
        assertThat(last.payload()).isEqualTo(Payloads.numbered(4));
        assertThat(last.time().toEpochMilli()).isEqualTo(1_798_519_762_630L);
    }

    /** The publisher had sent four events. The second was denied, and the third was too large. */
    @Test
    void aPublishersSessionResumesWithItsRefusals(Rig rig) throws IOException {
        Inbox later = rig.bus().inbox(SubscribeOptions.of("*").after(LAST_CURSOR));
        var publisher = new RawPublisher(rig);

        ByteBuffer welcome = publisher.hello(LAST_EPOCH, 2);
        for (int n = 1; n <= 5; n++) {
            publisher.publish("raw/" + n, Payloads.numbered(n).toByteArray());
        }

        assertThat(List.of(welcome.getLong(), welcome.getLong())).containsExactly(LAST_EPOCH, 2L);
        assertThat(welcome.getLong(welcome.position() + 28)).isEqualTo(HUB_ID);
        assertThat(nextRefusal(publisher)).isEqualTo("event 2, code 2");
        assertThat(nextRefusal(publisher)).isEqualTo("event 3, code 3");
        assertThat(Await.event(later).tag()).isEqualTo("raw/5");
    }

    /** The name was claimed twice, so a claim of generation 1 is granted only to its holder. */
    @Test
    void aBridgeGetsItsCursor(Rig rig) throws IOException {
        long holder = 0xae6863ea187d9110L;
        var bridge = new RawPublisher(rig);
        bridge.hello(0, 0);

        bridge.claimBridge("up", holder, 1);

        ByteBuffer granted = bridge.next(RawPublisher.BRIDGE_GRANTED);
        granted.getInt();
        assertThat(List.of(granted.getLong(), granted.getLong(), granted.getLong()))
                .as("the holder, the generation and the last step")
                .containsExactly(holder, 3L, 5L);
        assertThat(UTF_8.decode(granted.position(granted.position() + Short.BYTES))
                        .toString())
                .isEqualTo("1-1d814060e7481083-853");
    }

    /** Its only member could read {@code job/web1/*}. It failed five times on one event, and once on another. */
    @Test
    void aGroupGoesOnWithWhatFailedAndWhatNoMemberCouldRead(Rig rig) {
        Bus bus = rig.bus();
        Await.until("the backlog is counted", () -> GroupFixtures.workers(bus).backlog() == 2);
        assertThat(GroupFixtures.workers(bus))
                .isEqualTo(new Status.Group("workers", List.of("job/*"), false, List.of(), 2, 4, 1, 0, false));
        var member = new Recorder();

        bus.join(WORKERS, JOBS, member);
        bus.publish("job/new", Payloads.numbered(5));

        assertThat(member.awaitEvents(3))
                .map(event -> event.tag() + " " + event.attempt())
                .containsExactly("job/web1/failed 2", "job/web2/waiting 1", "job/new 1");
    }

    /** It was started at another hub's cursor, and its member failed on the gap. */
    @Test
    void anOrderedGroupGoesOnWithItsGap(Rig rig) {
        var member = new Recorder();

        rig.bus().join(Membership.of("audit").ordered(), SubscribeOptions.of("raw/*", "n/3"), member);

        Await.until("its events have come", () -> member.events().size() == 3);
        assertThat(member.deliveries())
                .map(delivery -> delivery instanceof Event event ? event.tag() : describe(delivery))
                .containsExactly("OTHER_HUB -1", "n/3", "raw/1", "raw/4");
    }

    private static String nextRefusal(RawPublisher publisher) throws IOException {
        ByteBuffer refused = publisher.next(RawPublisher.REFUSED);
        return "event " + refused.getLong() + ", code " + refused.get();
    }

    private static String describe(Delivery delivery) {
        if (delivery instanceof Gap gap) {
            return gap.cause() + " " + gap.lost().orElse(-1);
        }
        var event = (Event) delivery;
        return event.tag() + " by " + event.sender().identity() + " as "
                + event.sender().claimedName() + " " + new TreeMap<>(event.headers());
    }
}
