package dev.sluice.cli.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Payload;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cfffffffffffffffff | 18446744073709551615
            d38000000000000000 | -9223372036854775808
            cb3ff0000000000000 | 1.0
            cb8000000000000000 | -0.0
            cb7ff8000000000000 | {"$float":"nan"}
            cbfff0000000000000 | {"$float":"-inf"}
            c402fffe           | {"$bin":"//4="}
            a2fffe             | {"$str":"//4="}
            d6ff00000001       | {"$ext":-1,"base64":"AAAAAQ=="}
            8101c0             | {"$map":[[1,null]]}
            82a16101a16102     | {"$map":[["a",1],["a",2]]}
            81a42462696ec3     | {"$map":[["$bin",true]]}
            81a1ff90           | {"$map":[[{"$str":"/w=="},[]]]}
            a6c3a97fc29b0a     | "é\\u007f\\u009b\\n"
            a4f09fa782         | "🧂"
            """)
    void eachValueHasOneSpellingThatReadsBack(String msgpack, String json) {
        Payload payload = Payload.wrap(HexFormat.of().parseHex("81a176" + msgpack));

        assertThat(spell(payload)).isEqualTo("{\"v\":" + json + "}");
        assertThat(JsonReader.payload(spell(payload))).isEqualTo(payload);
    }

    @Test
    void aLongTextIsEscapedAlikeWhereverItsPiecesEnd() {
        String salt = Character.toString(0x1F9C2);
        String invisibleTag = Character.toString(0xE0041);

        assertThat(JsonWriter.compact((salt + invisibleTag + "x").repeat(10_000)))
                .isEqualTo('"' + (salt + "\\udb40\\udc41x").repeat(10_000) + '"');
    }

    @Test
    void everyFloatKeepsItsValue() {
        var random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            double wide = Double.longBitsToDouble(random.nextLong());
            float narrow = Float.intBitsToFloat(random.nextInt());

            Payload back = JsonReader.payload(spell(Payload.of(Map.of("v", List.of(wide, narrow)))));

            assertThat(back.data().getList("v")).isEqualTo(List.of(wide, (double) narrow));
        }
    }

    @Test
    void theDeepestPayloadAndLongKeysRoundTrip() {
        Map<?, ?> deep = Map.of(1, new byte[1], "k".repeat(60_000), 2);
        for (int level = 1; level < 256; level++) {
            deep = Map.of(1, deep);
        }
        Payload payload = Payload.of(deep);

        assertThat(EventLine.parse("{\"tag\":\"t\",\"data\":" + spell(payload) + "}"))
                .contains(new EventLine("t", payload, Map.of()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JsonReader.payload("[".repeat(100_000)))
                .withMessageContaining("256 levels");
    }

    @Test
    void plainObjectsKeepRepeatedKeysAndUnreservedDollars() {
        assertThat(spell(JsonReader.payload("{\"$ref\": 1, \"a\": 2, \"a\": 3}")))
                .isEqualTo("{\"$map\":[[\"$ref\",1],[\"a\",2],[\"a\",3]]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            18446744073709551616             | outside -2^63 to 2^64-1
            -9223372036854775809             | outside -2^63 to 2^64-1
            1e999                            | range of a 64-bit float
            1e-999                           | range of a 64-bit float
            NaN                              | {"$float": "nan"}
            "\\ud800"                        | unpaired surrogate
            {"$bin": "*"}                    | not base64
            {"$bin": "", "more": 1}          | must be {"$bin": base64}
            {"$ext": 128, "base64": ""}      | -128 to 127
            {"$ext": 1, "data": ""}          | "base64"
            {"$float": "NaN"}                | "nan"
            {"$map": [[1]]}                  | [[key, value], ...]
            1} {"w": 2                       | a second JSON value begins at column 10
            1,                               | invalid JSON at column 9
            /* why */ 1                      | invalid JSON
            [1                               | invalid JSON
            """)
    void whatMsgpackCannotHoldIsNamed(String value, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JsonReader.payload("{\"v\": " + value + "}"))
                .withMessageContaining(message)
                .withMessageNotContaining("Feature");
    }

    private static String spell(Payload payload) {
        return JsonWriter.compact(payload.decode(ext -> ext));
    }
}
