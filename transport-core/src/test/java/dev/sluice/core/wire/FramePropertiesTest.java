package dev.sluice.core.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.SluiceException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class FramePropertiesTest {
    @Property(seed = "1", tries = 300)
    void framesSurviveAnySplit(@ForAll long seed) {
        var random = new Random(seed);
        var stream = new ByteArrayOutputStream();
        var expected = new Transcript();
        for (int left = random.nextInt(12); left > 0; left--) {
            int type = List.of(Wire.PUBLISH, Wire.DELIVER, Wire.SYNC, Wire.STATUS, 0xF0)
                    .get(random.nextInt(5));
            boolean events = type == Wire.PUBLISH || type == Wire.DELIVER;
            int most = (events ? Wire.MAX_FRAME : Wire.MAX_CONTROL_FRAME) - (type == Wire.DELIVER ? 5 : 1);
            byte[] body =
                    new byte[List.of(0, 1, random.nextInt(100), most - 1, most).get(random.nextInt(5))];
            random.nextBytes(body);
            ByteBuffer frame = ByteBuffer.allocate(body.length + 9);
            int start = Wire.beginFrame(frame, type);
            int id = random.nextInt(3);
            Wire.endFrame((type == Wire.DELIVER ? frame.putInt(id) : frame).put(body), start);
            stream.write(frame.array(), 0, frame.position());
            if (events) {
                expected.onEvents(type, id, ByteBuffer.wrap(body));
            } else {
                expected.onFrame(type, ByteBuffer.wrap(body));
            }
        }

        assertThat(read(stream.toByteArray(), () -> 1 + random.nextInt(random.nextBoolean() ? 8 : 70_000)))
                .isEqualTo(expected.toString());
    }

    @Property(seed = "2")
    void garbageMeansTheSameHoweverItIsSplit(@ForAll @Size(max = 60) byte[] garbage, @ForAll byte length) {
        byte[] stream = ByteBuffer.allocate(garbage.length + 4)
                .putInt(length)
                .put(garbage)
                .array();

        assertThat(read(stream, () -> 1)).isEqualTo(read(stream, () -> stream.length));
    }

    @Property(seed = "3", tries = 3000)
    void theFastTagCheckAgreesWithTheRule(@ForAll long seed, @ForAll byte stray) {
        var random = new Random(seed);
        byte[] tag = new byte[1 + random.nextInt(30)];
        for (int i = 0; i < tag.length; i++) {
            tag[i] = (byte) (' ' + random.nextInt(95));
        }
        tag[random.nextInt(tag.length)] = stray;

        Throwable refusal = catchThrowable(() -> Tags.check(ByteBuffer.wrap(tag), 0, tag.length));

        assertThat(refusal == null).isEqualTo(stray >= ' ' && stray < 0x7F);
    }

    private static String read(byte[] stream, IntSupplier pieces) {
        var transcript = new Transcript();
        var reader = new FrameReader(transcript, true);
        try {
            for (int at = 0, step; at < stream.length; at += step) {
                step = Math.min(stream.length - at, pieces.getAsInt());
                reader.read(ByteBuffer.wrap(stream, at, step));
            }
            return transcript.toString();
        } catch (SluiceException e) {
            assertThat(e.reason()).isEqualTo(SluiceException.Reason.PROTOCOL);
            return transcript + e.getMessage();
        }
    }

    /** What a sink saw, with the pieces of each stream of events joined. */
    private static final class Transcript implements FrameReader.Sink {
        private final StringBuilder text = new StringBuilder();
        private String stream = "";

        @Override
        public boolean isReading() {
            return true;
        }

        @Override
        public void onFrame(int type, ByteBuffer body) {
            stream = "";
            text.append("\nframe ").append(type).append(": ").append(StandardCharsets.ISO_8859_1.decode(body));
        }

        @Override
        public void onEvents(int type, int subscription, ByteBuffer bytes) {
            String name = type == Wire.PUBLISH ? "\npublish: " : "\ndeliver " + subscription + ": ";
            if (bytes.hasRemaining()) {
                text.append(name.equals(stream) ? "" : name).append(StandardCharsets.ISO_8859_1.decode(bytes));
                stream = name;
            }
        }

        @Override
        public String toString() {
            return text.toString();
        }
    }
}
