package dev.sluice.salt;

import static dev.sluice.salt.Frames.event;
import static dev.sluice.salt.Frames.framed;
import static dev.sluice.salt.Frames.hex;
import static dev.sluice.salt.Frames.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Event;
import dev.sluice.Ext;
import dev.sluice.Payload;
import dev.sluice.RawString;
import dev.sluice.SluiceException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReaderTest {
    private static final String BODY = "a4626f6479";
    private static final String HEAD = "a468656164";

    @ParameterizedTest
    @CsvSource({
        "body before head,   82" + BODY + "c404 740a0a80" + HEAD + "80, t",
        "str body,           82" + HEAD + "80" + BODY + "a4 740a0a80, t",
        "no head,            81" + BODY + "c404 740a0a80, t",
        "body key in head,   82" + HEAD + "82" + BODY + "c40178 01 92cd0102d5010203" + BODY + "c404 740a0a80, t",
        "delimiter in value, 81" + BODY + "c408 740a0a 8101a20a0a, t",
        "no body,            81" + HEAD + "80, ?",
        "empty frame,        80, ?",
        "body is a number,   81" + BODY + "07, ?",
        "empty body,         81" + BODY + "c400, ?",
        "no delimiter,       81" + BODY + "c403 740a80, ?",
        "tag is not UTF-8,   81" + BODY + "c404 ff0a0a80, ?",
        "no payload,         81" + BODY + "c403 740a0a, ?t",
        "payload is a list,  81" + BODY + "c404 740a0a90, ?t",
        "payload cut short,  81" + BODY + "c405 740a0a8101, ?t",
        "payload claims 4G,  81" + BODY + "c408 740a0adfffffffff, ?t",
        "trailing bytes,     81" + BODY + "c405 740a0a8000, ?t",
    })
    void anOddFrameIsOneEventOrOneLossAndTheStreamGoesOn(String name, String map, String outcome) {
        for (Framing framing : Framing.values()) {
            byte[] stream = join(event(framing, "before"), framed(framing, hex(map)), event(framing, "after"));

            assertThat(Frames.read(stream, 1).outline).containsExactly("before", outcome, "after");
            assertThat(Frames.read(stream, stream.length).outline).containsExactly("before", outcome, "after");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "c1c1c1", "07", "81" + BODY + "c410 74", "81" + BODY + "c404 740a0a80 00"})
    void aPrefixCarriesTheStreamOverAFrameThatIsNoMap(String junk) {
        byte[] stream = join(framed(Framing.PREFIXED, hex(junk)), event(Framing.PREFIXED, "after"));

        assertThat(Frames.read(stream, 1).outline).containsExactly("?", "after");
        assertThat(Frames.read(stream, stream.length).outline).containsExactly("?", "after");
    }

    @ParameterizedTest
    @ValueSource(strings = {"485454502f", "80 07", "81c1", "81" + BODY + "c67fffffff", "00000000 7fffffff"})
    void aStreamWhoseNextFrameCannotBeFoundIsGivenUp(String stream) {
        assertThatThrownBy(() -> Frames.read(hex(stream), 1))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("not Salt's events");
    }

    @ParameterizedTest
    @EnumSource
    void readsAPayloadOf100MiBAndPassesOverALargerOne(Framing framing) {
        var frames = new Frames();
        feedLarge(frames, framing, 100 << 20);
        feedLarge(frames, framing, 120 << 20);
        frames.reader.feed(ByteBuffer.wrap(event(framing, "after")));

        assertThat(frames.outline).containsExactly("t", "?", "after");
        assertThat(frames.events.get(0).payload().size()).isEqualTo(100 << 20);
        assertThat(frames.reasons.get(0)).contains("125829123 bytes", "100 MiB");
    }

    @Test
    void nestingIsReadableExactlyAsFarAsAPayloadDecodes() {
        Frames frames = Frames.read(join(nested(256), nested(257), nested(100_000)), 4096);

        assertThat(frames.outline).containsExactly("t", "?t", "?t");
        assertThat(frames.events.get(0).data()).hasSize(1);
    }

    @Test
    void whatSaltItselfCouldNotReadArrivesWithNothingLost() {
        var odd = Map.of("text", new RawString(hex("ff")), "time", new Ext(78, hex("3230")));

        assertThat(Frames.read(Framing.BARE.frame("a\tb", Payload.of(odd)), 1).events)
                .singleElement()
                .returns("a\tb", Event::tag)
                .returns(odd, Event::data);
    }

    @Test
    void everyEventReadFromADamagedRecordingDecodes() throws Exception {
        var random = new Random(5);
        int unreadable = 0;
        for (Recording recording : Recording.all().subList(0, 3)) {
            byte[] original = recording.stream();
            for (int round = 0; round < 300; round++) {
                byte[] stream = original.clone();
                stream[random.nextInt(1000)] = (byte) random.nextInt(256);
                var frames = new Frames();
                try {
                    frames.reader.feed(ByteBuffer.wrap(stream));
                } catch (SluiceException e) {
                    assertThat(e.reason()).isEqualTo(SluiceException.Reason.PROTOCOL);
                }
                frames.events.forEach(event -> assertThat(event.data()).isNotNull());
                unreadable += frames.reasons.size();
            }
        }
        assertThat(unreadable).isPositive();
    }

    private static byte[] nested(int levels) {
        return Framing.BARE.frame("t", Payload.wrap(hex("8101".repeat(levels - 1) + "80")));
    }

    /** Feeds the event {@code t} with the payload {@code {1: bytes}}. */
    private static void feedLarge(Frames frames, Framing framing, int payloadSize) {
        int zeros = payloadSize - 7;
        byte[] start = hex("81" + BODY + "c6%08x 740a0a 8101 c6%08x".formatted(payloadSize + 3, zeros));
        if (framing == Framing.PREFIXED) {
            frames.reader.feed(ByteBuffer.wrap(hex("%08x".formatted(start.length + zeros))));
        }
        frames.reader.feed(ByteBuffer.wrap(start));
        byte[] block = new byte[1 << 16];
        for (int left = zeros; left > 0; left -= block.length) {
            frames.reader.feed(ByteBuffer.wrap(block, 0, Math.min(left, block.length)));
        }
    }
}
