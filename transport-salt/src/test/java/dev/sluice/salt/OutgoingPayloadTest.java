package dev.sluice.salt;

import static dev.sluice.salt.Frames.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Ext;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutgoingPayloadTest {
    private static final Instant NOW = Instant.parse("2026-03-04T05:06:07.123456789Z");
    private static final String STAMP = "2026-03-04T05:06:07.123456";

    @ParameterizedTest
    @ValueSource(ints = {0, 14, 15, 16, 65_534, 65_535})
    void addsAStampAfterTheLastPair(int pairs) {
        var map = new LinkedHashMap<Object, Object>();
        for (int i = 0; i < pairs; i++) {
            map.put(i, i);
        }
        Payload sent = outgoing(map);

        map.put("_stamp", STAMP);
        assertThat(sent).isEqualTo(Payload.of(map));
    }

    @Test
    void keepsTheStampThatIsThere() {
        assertThat(outgoing(Map.of("_stamp", "mine")).data()).isEqualTo(Map.of("_stamp", "mine"));
    }

    @Test
    void onlyATopLevelTextKeyCountsAsAStamp() {
        var map = Map.of("a", "_stamp", "b", Map.of("_stamp", 1), ascii("_stamp"), 2);

        assertThat(outgoing(map).data().getString("_stamp")).isEqualTo(STAMP);
    }

    @Test
    void instantsBecomeExt78WhereverTheyStand() {
        var map = Map.of(Instant.EPOCH, List.of(NOW, 1, Instant.parse("0001-01-01T00:00:00Z")), "_stamp", "mine");

        assertThat(outgoing(map).data())
                .isEqualTo(Map.of(
                        time("19700101T00:00:00.000000"),
                        List.of(time("20260304T05:06:07.123456"), 1L, time("00010101T00:00:00.000000")),
                        "_stamp",
                        "mine"));
    }

    @ParameterizedTest
    @CsvSource({
        "8101 a1ff, invalid UTF-8",
        "81 a1ff 01, invalid UTF-8",
        "8101 91 a3eda080, invalid UTF-8",
        "8101 a2c080, invalid UTF-8",
        "81 9101 01, array or a map as a key",
        "8101 81 80 01, array or a map as a key",
        "8101 d44e30, ext 78",
        "8101 d44f01, ext 79",
        "8101 d54f9101, ext 79",
        "8101 d64f92a1ff01, ext 79",
        "81 c7034f920190 01, ext 79",
        "8101 c7054f9201d4fe00, ext 79",
        "8101 d5ff0000, timestamp",
        "8101 c70cff 00000000 0000004000000000, years 1 to 9999",
        "90, one msgpack map",
        "8000, one msgpack map",
        "8101, cut short",
        "8101 c1, not msgpack",
        "'', cut short",
    })
    void refusesWhatWouldCrashOrGarbleASubscriber(String payload, String cause) {
        assertThatThrownBy(() -> OutgoingPayload.of(Payload.wrap(hex(payload)), STAMP))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.reason()).isEqualTo(SluiceException.Reason.MALFORMED))
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"20260230T00:00:00.000000", "00000101T00:00:00.000000", "20260101T00:00:00"})
    void refusesATimeThatPythonCannotParse(String text) {
        assertThatThrownBy(() -> outgoing(Map.of("t", time(text)))).hasMessageContaining("ext 78");
    }

    private static Payload outgoing(Map<?, ?> map) {
        return OutgoingPayload.of(Payload.of(map), SaltTime.stamp(NOW, false));
    }

    private static Ext time(String text) {
        return new Ext(78, ascii(text));
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
