package dev.sluice.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @Test
    void itAgreesWithTheAnswersRecordedFromSalt() throws IOException {
        List<JsonNode> rows = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(GlobTest.class.getResourceAsStream("/3008.2-matching.jsonl"))
                .readAll();

        assertThat(rows)
                .filteredOn(row -> row.get("type").asText().equals("fnmatch"))
                .hasSize(21)
                .allSatisfy(row -> assertThat(Glob.compile(row.get("pattern").asText())
                                .matches(row.get("tag").asText()))
                        .isEqualTo(row.get("match").booleanValue()));
    }

    @ParameterizedTest
    @CsvSource({
        "[], [], true",
        "[!], [!], true",
        "[!]], a, true",
        "[!]], ], false",
        "[-a], -, true",
        "[a-c-e], d, false",
        "[a-c-e], -, true",
        "[!c-a], b, true",
        "[]-a], ^, true",
        "[[:alpha:]], a], true",
        "[à-ü], é, true"
    })
    void oddSetsMeanWhatTheyMeanInPython(String pattern, String tag, boolean matches) {
        assertThat(Glob.compile(pattern).matches(tag)).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({"job/1, job/1, true", "job/*/ret, job/, false", "é[ab], é, false", "?, '', false", "a[b, a[b, true"})
    void thePrefixEndsAtTheFirstWildcard(String pattern, String prefix, boolean literal) {
        assertThat(Glob.compile(pattern).prefix()).isEqualTo(prefix.getBytes(UTF_8));
        assertThat(Glob.compile(pattern).isLiteral()).isEqualTo(literal);
    }

    @Test
    void manyStarsDoNotBacktrackExponentially() {
        assertThat(Glob.compile("*a".repeat(511) + "*b").matches("a".repeat(1_024)))
                .isFalse();
    }
}
