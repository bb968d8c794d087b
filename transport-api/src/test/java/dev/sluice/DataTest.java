package dev.sluice;

import static dev.sluice.Msgpack.holding;
import static dev.sluice.Msgpack.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataTest {
    private final Data data = Payload.of(Map.of(
                    "text",
                    "a",
                    "int",
                    7,
                    "float",
                    0.5f,
                    "flag",
                    true,
                    "bin",
                    new byte[] {1},
                    "list",
                    List.of("x"),
                    "map",
                    Map.of("k", "v")))
            .data();

    @Test
    void theGettersReadAMapMadeOfPairs() {
        assertThat(Data.ofPairs(List.of(Map.entry("n", 1))).getLong("n")).isEqualTo(1);
    }

    @Test
    void typedGettersReadTheirTypes() {
        assertThat(data.getString("text")).isEqualTo("a");
        assertThat(data.getLong("int")).isEqualTo(7);
        assertThat(data.getDouble("int")).isEqualTo(7.0);
        assertThat(data.getDouble("float")).isEqualTo(0.5);
        assertThat(data.getBoolean("flag")).isTrue();
        assertThat(data.getBytes("bin")).containsExactly(1);
        assertThat(data.getList("list")).isEqualTo(List.of("x"));
        assertThat(data.getMap("map")).isEqualTo(Map.of("k", "v")).hasSameHashCodeAs(Map.of("k", "v"));
    }

    @ParameterizedTest
    @CsvSource({"80, missing", "81a176c0, nil", "81a176a131, String", "81a176cfffffffffffffffff, BigInteger"})
    void aTypedGetterSaysWhatItFoundInstead(String hex, String found) {
        assertThatThrownBy(() -> payload(hex).data().getLong("v"))
                .hasFieldOrPropertyWithValue("reason", SluiceException.Reason.MALFORMED)
                .hasMessageContainingAll("\"v\"", "integer", found);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 14, 15, 16, 500})
    void keysKeepTheirOrderAndTheLastRepeatCountsAtEverySize(int size) {
        var pairs = new ArrayList<Map.Entry<Object, Object>>();
        for (int i = size; i > 0; i--) {
            pairs.add(Map.entry("k" + i, "first"));
        }
        pairs.add(Map.entry(5L, "five"));
        List<Object> keys = pairs.stream().map(Map.Entry::getKey).toList();
        pairs.add(Map.entry("k1", "last"));

        Data decoded = Payload.of(Data.ofPairs(pairs)).data();

        assertThat(decoded.pairs()).isEqualTo(pairs);
        assertThat(decoded.keySet()).containsExactlyElementsOf(keys);
        assertThat(decoded.get("k1")).isEqualTo("last");
        assertThat(decoded.get(5)).isEqualTo("five");
        assertThat(decoded.containsKey("k0")).isFalse();
    }

    @Test
    void textBytesAndNilAreDifferentKeys() {
        Data keys = payload("83 a16101 c4016102 c003").data();
        assertThat(keys.get("a")).isEqualTo(1L);
        assertThat(keys.get(new byte[] {'a'})).isEqualTo(2L);
        assertThat(keys.get(null)).isEqualTo(3L);
    }

    @Test
    void repeatedBytesKeysAreOneEntry() {
        assertThat(payload("82 c4016101 c4016102").data().values()).containsExactly(2L);
    }

    @Test
    void anIntegerKeyIsFoundInDataMadeOfPairs() {
        assertThat(Data.ofPairs(List.of(Map.entry(1, "one"))).get(1)).isEqualTo("one");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void keysThatAreDeeplyNestedMapsAreNotCompared() {
        String key = "81".repeat(200) + "01" + "c0".repeat(200);
        assertThat(payload("82" + key + "01" + key + "02").data().size()).isEqualTo(2);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void keysWithOneHashDoNotMakeALookupQuadratic() {
        var pairs = new ArrayList<Map.Entry<Object, Object>>(List.of(Map.entry("k", "v")));
        for (long i = 0; i < 200_000; i++) {
            pairs.add(Map.entry(List.of(i, 31 * (200_000 - i)), true));
        }
        assertThat(Data.ofPairs(pairs).get("k")).isEqualTo("v");
    }

    @Test
    void aNilValueIsPresent() {
        assertThat(holding("c0").data()).containsEntry("v", null).doesNotContainKey("w");
    }

    @Test
    void itCannotBeChanged() {
        for (Runnable change : List.<Runnable>of(
                () -> data.put("k", 1),
                () -> data.remove("text"),
                data::clear,
                () -> data.pairs().clear(),
                () -> data.entrySet().iterator().next().setValue(1),
                () -> data.getList("list").set(0, null))) {
            assertThatThrownBy(change::run).isInstanceOf(UnsupportedOperationException.class);
        }
    }
}
