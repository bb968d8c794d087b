package dev.sluice.cli.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
    private static final String MARK = String.valueOf(LineReader.BYTE_ORDER_MARK);

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryEncodingAndLineEndingSplitAtAnyByte(String encoding) throws IOException {
        for (String mark : List.of("", MARK)) {
            byte[] file = (mark + "{é\r\n\r\n日🧂\r" + mark + "x\n\nlast").getBytes(Charset.forName(encoding));
            for (int step : new int[] {1, 3, file.length}) {
                assertThat(readAll(inSteps(file, step))).containsExactly("{é", "", "日🧂", "x", "", "last");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void theShortestInputsAreReadToo(String encoding) throws IOException {
        assertThat(readAll(new ByteArrayInputStream(MARK.getBytes(encoding)))).allMatch(String::isEmpty);
        assertThat(readAll(new ByteArrayInputStream("1".getBytes(encoding)))).containsExactly("1");
    }

    @Test
    void aStartThatIsNoUnicodeIsBadInput() {
        var lines = new LineReader(new ByteArrayInputStream(new byte[] {0, 0, '{', 0}), () -> {});

        assertThatIllegalArgumentException().isThrownBy(lines::next).withMessageContaining("save the file as UTF-8");
        assertThat(lines.canGoOn()).isFalse();
    }

    @Test
    void anEmptyInputHasNoLines() throws IOException {
        assertThat(readAll(InputStream.nullInputStream())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"one\ntwo\ncafé\n", "one\ntwo\ncafé"})
    void aBadByteIsReportedAtItsOwnLine(String text) throws IOException {
        var lines = new LineReader(new ByteArrayInputStream(text.getBytes(ISO_8859_1)), () -> {});

        assertThat(List.of(lines.next(), lines.next())).containsExactly("one", "two");
        assertThatIllegalArgumentException().isThrownBy(lines::next).withMessageContaining("0xE9 is not valid UTF-8");
        assertThat(lines.number()).isEqualTo(3);
    }

    @Test
    void aLineIsBounded() {
        var lines = new LineReader(new ByteArrayInputStream("x".repeat(101).getBytes(UTF_8)), () -> {}, 100);

        assertThatIllegalArgumentException().isThrownBy(lines::next).withMessageContaining("limit of 100");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 1000})
    void readingGoesOnAfterALineThatIsTooLong(int step) throws IOException {
        byte[] file = ("x".repeat(300) + "\r\nnext\n").getBytes(UTF_8);
        var lines = new LineReader(inSteps(file, step), () -> {}, 100);

        assertThatIllegalArgumentException().isThrownBy(lines::next);

        assertThat(lines.canGoOn()).isTrue();
        assertThat(lines.next()).isEqualTo("next");
        assertThat(lines.number()).isEqualTo(2);
    }

    private static List<String> readAll(InputStream in) throws IOException {
        var reader = new LineReader(in, () -> {});
        List<String> lines = new ArrayList<>();
        for (String line = reader.next(); line != null; line = reader.next()) {
            lines.add(line);
        }
        return lines;
    }

    private static InputStream inSteps(byte[] file, int step) {
        return new ByteArrayInputStream(file) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
                return super.read(bytes, offset, Math.min(step, length));
            }
        };
    }
}
