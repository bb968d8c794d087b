package dev.sluice.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @ValueSource(strings = {" ~", "\u00a0", "\u07ff", "\u0800", "\uffff", "\ud83e\uddc2", "aé€\ud83e\uddc2z"})
    void theLimitCountsBytesOfUtf8(String text) {
        int bytes = text.getBytes(UTF_8).length;
        assertThat(Text.checkedLength("tag", text, bytes)).isEqualTo(bytes);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Text.checkedLength("tag", text, bytes - 1))
                .withMessageContainingAll("the tag", "is " + bytes + " bytes", "1 to " + (bytes - 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, '\n', 0x1b, 0x7f, 0x9b, 0xd83e, 0xddc2})
    void controlCharactersAndLoneSurrogatesAreRefusedAndShownEscaped(int unit) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Text.checkedLength("tag", "a" + (char) unit + "b", 100))
                .withMessageContainingAll("index 1", "\"a\\u%04xb\"".formatted(unit));
    }

    @Test
    void escapeDisarmsWhatSteersATerminalAndKeepsTheRest() {
        String steering = Character.toString(0x202e) + Character.toString(0x2028) + Character.toString(0xe0001);
        assertThat(Text.escape("é\ud83e\uddc2\r" + steering))
                .isEqualTo("é\ud83e\uddc2\\u000d\\u202e\\u2028\\udb40\\udc01");
    }

    @Test
    void quotedTextCannotCloseItsQuotesOrFakeAnEscape() {
        assertThat(Text.quote("a\"\\u000a")).isEqualTo("\"a\\\"\\\\u000a\"");
    }

    @Test
    void longTextIsShortened() {
        assertThat(Text.quote("x".repeat(5_000))).isEqualTo('"' + "x".repeat(200) + "...\"");
    }
}
