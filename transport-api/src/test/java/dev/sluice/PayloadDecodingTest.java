package dev.sluice;

import static dev.sluice.Msgpack.bytes;
import static dev.sluice.Msgpack.holding;
import static dev.sluice.Msgpack.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a peer may send, above all the input that msgpack-core alone would mishandle. */
class PayloadDecodingTest {
    static Stream<Arguments> malformed() {
        return Stream.of(
                argumentSet("str claiming 2 GiB", holding("db 80000000"), "claims 2147483648"),
                argumentSet("bin claiming 2 GiB", holding("c6 80000000"), "claims 2147483648"),
                argumentSet("ext claiming 2 GiB", holding("c9 80000000 01"), "claims 2147483648"),
                argumentSet("str claiming 64 MiB", holding("db 04000000"), "claims 67108864"),
                argumentSet("bin claiming 64 MiB", holding("c6 04000000"), "claims 67108864"),
                argumentSet("ext claiming 64 MiB", holding("c9 04000000 01"), "claims 67108864"),
                argumentSet("array claiming about 2^31 items", holding("dd 7ffffff0"), "claims 2147483632"),
                argumentSet("array claiming 2^26 items", holding("dd 04000000"), "claims 67108864"),
                argumentSet("map claiming just under 2^30 pairs", payload("df 3fffffff"), "claims"),
                argumentSet("map claiming 2^30 pairs", payload("df 40000000"), "claims"),
                argumentSet("map claiming 2^32-1 pairs", payload("df ffffffff"), "claims 4294967295"),
                argumentSet("1,000 nested array16 headers", holding("dcffff".repeat(1_000)), "claims 65535"),
                argumentSet(
                        "nested claims on the same bytes",
                        holding("dcffff".repeat(200) + "00".repeat(65_535)),
                        "claims 65535"),
                argumentSet("100,000 levels", holding("91".repeat(100_000) + "c0"), "limit of 256 levels"),
                argumentSet("100,000 levels of keys", payload("81".repeat(100_000)), "limit of 256 levels"),
                argumentSet("257 levels", holding("91".repeat(256) + "c0"), "limit of 256 levels"),
                argumentSet("trailing bytes", payload("80 00"), "more bytes follow"),
                argumentSet("no bytes", payload(""), "cut short"),
                argumentSet("the unused type byte", holding("c1"), "not msgpack"),
                argumentSet("an array at the top", payload("90"), "not a map"));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void badInputIsRefusedBeforeMemoryIsSpentOnIt(Payload payload, String cause) {
        assertThatThrownBy(payload::data)
                .hasFieldOrPropertyWithValue("reason", SluiceException.Reason.MALFORMED)
                .hasMessageContaining(cause);

        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThatThrownBy(payload::data).isInstanceOf(SluiceException.class);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4 << 20);

        assertThat(holding("01").data().getLong("v")).as("the next payload").isEqualTo(1);
    }

    @Test
    void theDeepestAllowedNestingSurvivesForwarding() {
        Payload deep = holding("91".repeat(255) + "c0");
        assertThat(Payload.of(deep.data())).isEqualTo(deep);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "c080", "eda080", "e282", "f4908080", "efbfbdff"})
    void invalidUtf8IsKeptByteForByte(String hex) {
        Payload payload = holding(Integer.toHexString(0xa0 + hex.length() / 2) + hex);
        assertThat(payload.data().get("v")).isEqualTo(new RawString(bytes(hex)));
        assertThat(Payload.of(payload.data())).isEqualTo(payload);
    }

    @Test
    void aReplacementCharacterThatWasSentIsText() {
        assertThat(holding("a3 efbfbd").data().getString("v")).isEqualTo("\ufffd");
    }

    @Test
    void uint64DoesNotWrap() {
        assertThat(holding("cf ffffffffffffffff").data().get("v")).isEqualTo(new BigInteger("18446744073709551615"));
        assertThat(holding("cf 7fffffffffffffff").data().get("v")).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void anUnknownExtIsKept() {
        assertThat(holding("d5 4f 0102").data().get("v")).isEqualTo(new Ext(79, bytes("0102")));
    }

    @ParameterizedTest
    @CsvSource({
        "d6ff ffffffff, 2106-02-07T06:28:15Z",
        "d7ff 0000000400000001, 1970-01-01T00:00:01.000000001Z",
        "c70cff 3b9ac9ff ffffffffffffffff, 1969-12-31T23:59:59.999999999Z"
    })
    void timestampsBecomeInstants(String hex, Instant instant) {
        assertThat(holding(hex).data().get("v")).isEqualTo(instant);
        assertThat(Payload.of(Map.of("v", instant))).isEqualTo(holding(hex));
    }

    @ParameterizedTest
    @CsvSource({
        "d5ff, 0001",
        "d7ff, fffffffc00000000",
        "c70cff, 3b9aca00 0000000000000000",
        "c70cff, 00000000 7fffffffffffffff"
    })
    void aTimestampOfTheWrongLengthOrOutOfRangeStaysAnExt(String header, String body) {
        assertThat(holding(header + body).data().get("v")).isEqualTo(new Ext(-1, bytes(body)));
    }

    @Test
    void integerArrayAndRepeatedKeysAreAllKept() {
        Payload payload = payload("84 01a161 920102a162 a16b01 a16b02");
        assertThat(payload.data().pairs())
                .containsExactly(
                        Map.entry(1L, "a"), Map.entry(List.of(1L, 2L), "b"), Map.entry("k", 1L), Map.entry("k", 2L));
        assertThat(Payload.of(payload.data())).isEqualTo(payload);
    }

    @Test
    void decodePutsTheFunctionsResultInPlaceOfEachExt() {
        Payload payload = holding("92 d40700 d6ff00000000");
        assertThat(payload.decode(Ext::type).get("v")).isEqualTo(List.of(7, -1));
        assertThat(payload.data().get("v")).isEqualTo(List.of(new Ext(7, new byte[1]), Instant.EPOCH));
    }
}
