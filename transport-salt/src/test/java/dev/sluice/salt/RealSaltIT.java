package dev.sluice.salt;

import static dev.sluice.salt.Deliveries.nextEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Data;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs when the environment variable SALT_PYTHON names the Python of an installed Salt. */
@ParameterizedClass
@ValueSource(strings = {"ipc", "tcp"})
class RealSaltIT {
    private static final Instant TIME = Instant.parse("2026-01-02T03:04:05.000678Z");
    private static RealMaster master;

    @Parameter
    String ipcMode;

    @BeforeParameterizedClassInvocation
    static void startSalt(String ipcMode, @TempDir Path root) throws Exception {
        master = new RealMaster(root, ipcMode);
        master.start();
    }

    @AfterParameterizedClassInvocation
    static void stopSalt() {
        master.close();
    }

    @Test
    void saltFiresAndWeListen() {
        Data data = ask("values", Map.of());

        assertThat(data.getString("text")).isEqualTo("café 🧂");
        assertThat(data.getBytes("bytes")).containsExactly(0xFF, '\n', '\n');
        assertThat(data.get("uint64")).isEqualTo(new BigInteger("18446744073709551615"));
        assertThat(data.get("time")).isEqualTo(TIME);
        assertThat(data.get(7)).isEqualTo(Arrays.asList(null, true, -0.5));
    }

    @Test
    void weFireAndSaltListens() {
        var values = new LinkedHashMap<Object, Object>();
        values.put("text", "café");
        values.put(1, new byte[] {-1});
        values.put("time", TIME);
        Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);

        Data data = ask("repr", values);

        assertThat(data.getString("seen"))
                .isEqualTo("{'text': 'caf\\xe9', 1: b'\\xff', 'time': datetime.datetime(2026, 1, 2, 3, 4, 5, 678)}");
        assertThat((Instant) data.get("stamp")).isBetween(before, Instant.now());
        assertThat(data.getBoolean("zoned")).isEqualTo(data.getString("_stamp").endsWith("+00:00"));
    }

    @Test
    void weReadAnEventFarOverSaltsDefaultLimit() {
        assertThat(ask("large", Map.of("size", 20 << 20)).getBytes("blob").length)
                .isEqualTo(20 << 20);
    }

    @Test
    void aHandlerFiresOneMebibyteAtTheBusItListensTo() throws Exception {
        byte[] blob = new byte[(1 << 20) - 11];
        new Random(1).nextBytes(blob);
        Payload payload = Payload.of(Map.of("blob", blob));
        assertThat(payload.size()).isEqualTo(1 << 20);
        try (Bus bus = master.connect()) {
            Inbox inbox = bus.inbox("*/digest");
            bus.subscribe("answer/values", event -> {
                bus.publish("ask/digest", payload);
                bus.flush();
            });
            bus.publish("ask/values", Map.of());

            assertThat(nextEvent(inbox).data().getBytes("blob")).isEqualTo(blob);
            assertThat(nextEvent(inbox).data().getString("sha256"))
                    .isEqualTo(HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(blob)));
        }
    }

    /** Salt 3007.14 reorders a burst while any subscriber lags, so order is tested against the mock. */
    @Test
    void aBurstComesBackWithEachEventOnce() {
        try (Bus bus = master.connect()) {
            Inbox inbox = bus.inbox("burst");
            for (int i = 0; i < 2000; i++) {
                bus.publish("burst", Map.of("n", i));
            }
            long[] numbers = LongStream.generate(() -> nextEvent(inbox).data().getLong("n"))
                    .limit(2000)
                    .sorted()
                    .toArray();

            assertThat(numbers).isEqualTo(LongStream.range(0, 2000).toArray());
        }
    }

    @Test
    void aNewClientHearsWhatItPublishesAtOnce() {
        for (int i = 0; i < 100; i++) {
            try (Bus bus = master.connect()) {
                Inbox inbox = bus.inbox("first/" + i);
                bus.publish("first/" + i, Map.of("n", i));

                assertThat(nextEvent(inbox).data().getLong("n")).isEqualTo(i);
            }
        }
    }

    @Test
    void aRestartIsAGapAndThenBothWaysWorkAgain() throws Exception {
        try (Bus bus = master.connect()) {
            Inbox inbox = bus.inbox("answer/values");
            bus.publish("ask/values", Map.of());
            nextEvent(inbox);

            master.close();
            master.start();

            assertThat(inbox.poll(Deliveries.GUARD)).isEqualTo(Deliveries.CUT);
            bus.inbox("*").close(); // Returns when the pub socket is connected again.
            bus.publish("ask/values", Map.of());
            assertThat(nextEvent(inbox).data().get("time")).isEqualTo(TIME);
        }
    }

    @Test
    void aBridgeRecordsSaltsEventsInAStoreThatOutlivesItsHub(@TempDir Path directory) throws Exception {
        String record = "unix:" + directory.resolve("record");
        Options stored =
                Options.defaults().with("store", directory.resolve("store").toString());
        Data fired;
        try (Hub hub = Hub.bind(record, stored);
                Bus salt = master.connect();
                Bus target = Bus.connect(record);
                Inbox live = target.inbox("answer/values");
                Bridge bridge = salt.bridgeTo(target, BridgeOptions.of("salt", "*"))) {
            bridge.whenLive().get();
            fired = ask("values", Map.of());
            nextEvent(live);
        }

        try (Hub hub = Hub.bind(record, stored);
                Bus reader = Bus.connect(record)) {
            Data replayed = nextEvent(
                            reader.inbox(SubscribeOptions.of("answer/values").fromStart()))
                    .data();

            assertThat(replayed.getString("_stamp")).isEqualTo(fired.getString("_stamp"));
            assertThat(replayed.getString("text")).isEqualTo(fired.getString("text"));
        }
    }

    private static Data ask(String question, Map<?, ?> data) {
        try (Bus bus = master.connect()) {
            Inbox inbox = bus.inbox("answer/" + question);
            bus.publish("ask/" + question, data);
            return nextEvent(inbox).data();
        }
    }
}
