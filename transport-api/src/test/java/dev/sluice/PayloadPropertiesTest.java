package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class PayloadPropertiesTest {
    @Property(seed = "1", tries = 400)
    void everyValueDecodesToWhatWasEncoded(@ForAll("maps") Map<Object, Object> map) {
        assertThat(spelled(Payload.of(map).data())).isEqualTo(spelled(map));
    }

    @Property(seed = "2", tries = 200)
    void decodedDataEncodesToTheSameBytes(@ForAll("maps") Map<Object, Object> map) {
        Payload payload = Payload.of(map);
        assertThat(Payload.of(payload.data()).toByteArray()).isEqualTo(payload.toByteArray());
    }

    @Property(seed = "3", tries = 200)
    void aSliceIsReadWithoutItsSurroundings(
            @ForAll("maps") Map<Object, Object> map, @ForAll @IntRange(max = 9) int margin) {
        Payload whole = Payload.of(map);
        byte[] padded = new byte[whole.size() + 2 * margin];
        Arrays.fill(padded, (byte) 0xc1);
        System.arraycopy(whole.toByteArray(), 0, padded, margin, whole.size());

        Payload slice = Payload.wrap(padded, margin, whole.size());

        assertThat(slice).isEqualTo(whole).hasSameHashCodeAs(whole);
        assertThat(spelled(slice.data())).isEqualTo(spelled(map));
    }

    @Property(seed = "4", tries = 400)
    void aPayloadCutShortIsMalformed(@ForAll("maps") Map<Object, Object> map, @ForAll int cut) {
        byte[] bytes = Payload.of(map).toByteArray();
        assertThatThrownBy(Payload.wrap(bytes, 0, Math.floorMod(cut, bytes.length))::data)
                .hasFieldOrPropertyWithValue("reason", SluiceException.Reason.MALFORMED);
    }

    @Property(seed = "5", tries = 600)
    void aDamagedPayloadIsMalformedOrLosesNothing(
            @ForAll("maps") Map<Object, Object> map, @ForAll int place, @ForAll byte damage) {
        byte[] bytes = Payload.of(map).toByteArray();
        bytes[Math.floorMod(place, bytes.length)] = damage;
        Data data;
        try {
            data = Payload.wrap(bytes).data();
        } catch (SluiceException e) {
            assertThat(e.reason()).isEqualTo(SluiceException.Reason.MALFORMED);
            return;
        }
        assertThat(spelled(Payload.of(data).data())).isEqualTo(spelled(data));
    }

    @Provide
    Arbitrary<Map<Object, Object>> maps() {
        return mapsOf(values(2));
    }

    private static Arbitrary<Map<Object, Object>> mapsOf(Arbitrary<Object> values) {
        return Arbitraries.maps(values, values).ofMaxSize(4);
    }

    private static Arbitrary<Object> values(int depth) {
        if (depth == 0) {
            return scalars();
        }
        Arbitrary<Object> inner = values(depth - 1);
        return Arbitraries.oneOf(scalars(), scalars(), inner.list().ofMaxSize(4), mapsOf(inner))
                .withoutEdgeCases();
    }

    private static Arbitrary<Object> scalars() {
        Arbitrary<byte[]> bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(20);
        Arbitrary<Long> seconds =
                Arbitraries.longs().between(Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond());
        return Arbitraries.<Object>oneOf(
                        Arbitraries.of(true, false),
                        Arbitraries.longs(),
                        Arbitraries.longs().map(low -> BigInteger.valueOf(low & Long.MAX_VALUE)
                                .setBit(63)),
                        Arbitraries.integers().map(Float::intBitsToFloat),
                        Arbitraries.longs().map(Double::longBitsToDouble),
                        Arbitraries.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0),
                        Arbitraries.of("", "a", "\0", "é", "€", "\ufffd", "\ud83e\uddc2")
                                .list()
                                .ofMaxSize(20)
                                .map(parts -> String.join("", parts)),
                        bytes,
                        bytes.map(text ->
                                new RawString(Msgpack.bytes(HexFormat.of().formatHex(text) + "ff"))),
                        Combinators.combine(Arbitraries.integers().between(0, 127), bytes)
                                .as(Ext::new),
                        Combinators.combine(seconds, Arbitraries.longs().between(0, 999_999_999))
                                .as(Instant::ofEpochSecond))
                .injectNull(0.05);
    }

    /** A form in which equality takes in order, repeated keys, the content of arrays and the type of each scalar. */
    private static Object spelled(Object value) {
        if (value instanceof Map<?, ?> map) {
            Collection<? extends Map.Entry<?, ?>> pairs = map instanceof Data data ? data.pairs() : map.entrySet();
            return List.of(
                    "map",
                    pairs.stream()
                            .map(pair -> List.of(spelled(pair.getKey()), spelled(pair.getValue())))
                            .toList());
        }
        if (value instanceof List<?> list) {
            return List.of(
                    "list", list.stream().map(PayloadPropertiesTest::spelled).toList());
        }
        if (value instanceof byte[] bytes) {
            return List.of("bin", HexFormat.of().formatHex(bytes));
        }
        return value == null ? List.of("nil") : value;
    }
}
