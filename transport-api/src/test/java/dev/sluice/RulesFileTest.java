package dev.sluice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "publish cert:Web1 job/#1/{name}\nsubscribe * \"a b/*\"\nstatus user:root\n",
                "\uFEFF# Ours\r\n\r\nPUBLISH\tCert:Web1\tjob/#1/{name}\r\n Subscribe * 'a b/*' # it's\r\nstatus user:root",
                "publish \"cert:Web1\"\u00A0'job/#1/{name}' \r\uFEFFsubscribe \"*\"   \"a b/*\"\rstatus USER:root #\r"
            })
    void aFileMeansTheSameHoweverItIsSaved(String text) throws IOException {
        assertThat(Rule.read(file(text)))
                .containsExactly(
                        Rule.publish("cert:Web1", "job/#1/{name}"),
                        Rule.subscribe("*", "a b/*"),
                        Rule.status("user:root"));
    }

    @Test
    void aHoldRuleTakesADuration() throws IOException {
        assertThat(Rule.read(file("Hold cert:recorder 1500ms")))
                .containsExactly(Rule.hold("cert:recorder", Duration.ofMillis(1500)));
    }

    @Test
    void anEndlessHoldIsRefusedWithTheLimit() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rule.hold("*", ChronoUnit.FOREVER.getDuration()))
                .withMessageContaining("up to 365d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            allow * a                  | unknown keyword "allow"
            publish *                  | 2 words but must be publish WHO PATTERN
            publish * #a               | 2 words
            publish * a b              | put quotes round
            status * *                 | must be status WHO
            hold *                     | must be hold WHO TIME
            hold * 60                  | the hold is "60" but must be a duration
            hold * -1s                 | must be a duration up to 365d
            publish root a             | user:NAME
            publish * ""               | 0 bytes long
            publish * "a b             | column 11 has a stray quote
            publish cert:"web1" a      | column 9 has a stray quote
            publish cert:'web1' a      | column 9 has a stray quote
            publish * \u201Ca/*\u201D  | straight quotes
            """)
    void aBadLineIsNamed(String line, String message) throws IOException {
        assertBad(file("status *\r\n\r\n" + line + "\r\nstatus *"), "rules.txt\", line 3: ", message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", " \n\t\n", "# publish * *\n"})
    void aFileWithNoRuleIsBad(String text) throws IOException {
        assertBad(file(text), "has no rule");
    }

    @Test
    void anotherEncodingIsNamedUnlessItIsOnlyInAComment() throws IOException {
        Path file = file("");

        assertBad(Files.writeString(file, "status *", UTF_16), "line 1", "save the file as UTF-8");
        assertBad(Files.writeString(file, "status *\npublish * café", ISO_8859_1), "line 2", "UTF-8");
        assertThat(Rule.read(Files.writeString(file, "status * # café", ISO_8859_1)))
                .containsExactly(Rule.status("*"));
    }

    @Test
    void whatIsNoRulesFileIsRefused() {
        assertBad(directory.resolve("absent"), "is missing");
        assertBad(directory, "cannot be read");
        assertBad(Path.of("/dev/zero"), "4 MiB");
    }

    @Test
    void optionsTakeAListOfRulesButNotAnEmptyOne() {
        Options options = Options.defaults().withRule(Rule.status("*"));

        assertThat(options.withRules(List.of(Rule.publish("*", "a"))).rules())
                .containsExactly(Rule.status("*"), Rule.publish("*", "a"));
        assertThatIllegalArgumentException().isThrownBy(() -> options.withRules(List.of()));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(directory.resolve("rules.txt"), text);
    }

    private static void assertBad(Path file, String... message) {
        assertThatIllegalArgumentException().isThrownBy(() -> Rule.read(file)).withMessageContainingAll(message);
    }
}
