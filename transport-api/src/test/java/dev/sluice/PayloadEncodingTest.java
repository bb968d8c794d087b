package dev.sluice;

import static dev.sluice.Msgpack.holding;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PayloadEncodingTest {
    static Stream<Arguments> spellings() {
        return Stream.of(
                arguments((byte) -32, "e0"),
                arguments((short) 128, "cc80"),
                arguments(65_536, "ce00010000"),
                arguments(Long.MIN_VALUE, "d38000000000000000"),
                arguments(BigInteger.valueOf(Long.MIN_VALUE), "d38000000000000000"),
                arguments(1.5f, "ca3fc00000"),
                arguments(-0.0, "cb8000000000000000"),
                arguments(CharBuffer.wrap("é"), "a2c3a9"),
                arguments(Set.of(true), "91c3"),
                arguments(new String[] {"a", null}, "92a161c0"),
                arguments(new byte[] {1}, "c40101"));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void javaValuesTakeTheirShortestSpelling(Object value, String hex) {
        assertThat(Payload.of(Map.of("v", value)).toByteArray())
                .isEqualTo(holding(hex).toByteArray());
    }

    static Stream<Arguments> refused() {
        var cycle = new HashMap<String, Object>();
        cycle.put("self", cycle);
        return Stream.of(
                arguments(Map.of("v", "a\ud83e"), "unpaired surrogate at index 1"),
                arguments(Map.of("\uddc2\ud83e", 1), "unpaired surrogate at index 0"),
                arguments(Map.of("v", BigInteger.ONE.shiftLeft(64)), "outside -2^63 to 2^64-1"),
                arguments(Map.of("v", new BigInteger("-9223372036854775809")), "outside -2^63 to 2^64-1"),
                arguments(Map.of("v", new Object()), "cannot hold a java.lang.Object"),
                arguments(Map.of("job", Map.of("ids", List.of(Thread.State.NEW))), "(under the key \"ids\")"),
                arguments(cycle, "limit of 256 levels"),
                arguments(new Miscounted(), "changed size"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("refused")
    void whatMsgpackWouldAlterIsRefusedAndLeavesNothingBehind(Map<?, ?> map, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> Payload.of(map)).withMessageContaining(cause);
        assertThat(Payload.of(Map.of("v", 1))).isEqualTo(holding("01"));
    }

    @Test
    void textOfEverySizeSurvivesOnManyThreads() {
        IntStream.of(0, 31, 32, 255, 256, 8_191, 8_192, 8_193, 65_535, 65_536, 1 << 20)
                .parallel()
                .mapToObj("x"::repeat)
                .forEach(text -> assertThat(Payload.of(Map.of("v", text)).data().getString("v"))
                        .isEqualTo(text));
    }

    @Test
    void copyToStaysWithinTheSlice() {
        Payload slice = Payload.wrap(Msgpack.bytes("ff 81a17601 ff"), 1, 4);
        ByteBuffer target = ByteBuffer.allocate(8);

        slice.copyTo(1, 3, target);

        assertThat(target.flip()).isEqualTo(ByteBuffer.wrap(Msgpack.bytes("a17601")));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.copyTo(2, 3, target.clear()));
    }

    @Test
    void printingAPayloadDisclosesOnlyItsSize() {
        assertThat(Payload.of(Map.of("password", "secret"))).hasToString("Payload[17 bytes]");
    }

    @Test
    void anExtTypeMustFitAByte() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Ext(128, new byte[0]))
                .withMessageContaining("-128 to 127");
    }

    /** Acts as a concurrent map does when another thread removes an entry. */
    private static final class Miscounted extends AbstractMap<String, Object> {
        @Override
        public int size() {
            return 1;
        }

        @Override
        public Set<Map.Entry<String, Object>> entrySet() {
            return Set.of();
        }
    }
}
