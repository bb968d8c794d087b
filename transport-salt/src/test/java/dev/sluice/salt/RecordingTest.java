package dev.sluice.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Data;
import dev.sluice.Event;
import dev.sluice.Ext;
import dev.sluice.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("dev.sluice.salt.Recording#all")
class RecordingTest {
    private static final byte[] FILLER = "x".repeat(1000).getBytes(StandardCharsets.US_ASCII);

    private final Recording recording;
    private final byte[] stream;
    private final List<Recording.Line> lines;

    RecordingTest(Recording recording) throws IOException {
        this.recording = recording;
        this.stream = recording.stream();
        this.lines = recording.lines();
    }

    @Test
    void decodesByteByByteToWhatPythonDecoded() {
        Frames frames = Frames.read(stream, 1);

        assertThat(frames.reader.framing()).isEqualTo(recording.framing());
        assertThat(frames.events.stream()
                        .map(event -> new Recording.Line(
                                event.tag(), Payload.of(event.payload().data()))))
                .hasSizeGreaterThan(10)
                .containsExactlyElementsOf(lines);
    }

    @Test
    void decodesAlikeWhenSplitAtAnyByte() {
        for (int split = 0; split <= stream.length; split += insideFiller(split) ? FILLER.length : 1) {
            var frames = new Frames();
            frames.reader.feed(ByteBuffer.wrap(stream, 0, split));
            frames.reader.feed(ByteBuffer.wrap(stream, split, stream.length - split));

            List<Recording.Line> read = frames.events.stream()
                    .map(event -> new Recording.Line(event.tag(), event.payload()))
                    .toList();
            assertThat(read.equals(lines)).as("split at byte %d", split).isTrue();
        }
    }

    @Test
    void ourFramesEqualSalts() {
        assertThat(written(lines, Recording.Line::tag, Recording.Line::payload)).isEqualTo(stream);
    }

    @Test
    void decodedEventsWithTheirInstantsGoBackAsTheSameBytes() {
        List<Event> events = Frames.read(stream, stream.length).events;

        assertThat(written(events, Event::tag, event -> Payload.of(event.data())))
                .isEqualTo(stream);
    }

    @Test
    void ext78IsAnInstantAndExt79StaysAnExt() {
        Data data = Frames.read(stream, stream.length).events.stream()
                .filter(event -> event.tag().equals("t/ext"))
                .findFirst()
                .orElseThrow()
                .data();

        assertThat(data.get("dt")).isEqualTo(Instant.parse("2026-01-02T03:04:05.000678Z"));
        assertThat(data.get("date")).isEqualTo(Instant.parse("2026-01-02T00:00:00Z"));
        assertThat(data.get("const")).isEqualTo(new Ext(79, Frames.hex("92 a74e4f545f534554 c0")));
    }

    /** Two-piece splits stride through the 64 KiB of one letter; the byte-by-byte test splits there too. */
    private boolean insideFiller(int at) {
        return Arrays.equals(stream, at, Math.min(at + FILLER.length, stream.length), FILLER, 0, FILLER.length);
    }

    private <T> byte[] written(List<T> events, Function<T, String> tag, Function<T, Payload> payload) {
        var out = new ByteArrayOutputStream();
        for (T event : events) {
            Payload outgoing = OutgoingPayload.of(payload.apply(event), "unused");
            out.writeBytes(recording.framing().frame(tag.apply(event), outgoing));
        }
        return out.toByteArray();
    }
}
