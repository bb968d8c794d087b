package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Outcomes;
import dev.sluice.core.wire.PresenceFrames;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Role;
import dev.sluice.core.wire.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Runs the fuzz target on valid inputs and seeded mutations of them. With {@code -Dfuzz.corpus=DIR} it saves them for
 * Jazzer.
 */
class MutationTest {
    @Test
    void noMutationOfAValidInputDoesHarm() throws IOException {
        var random = new Random(1);
        List<byte[]> valid = validInputs();
        for (int mode = 0; mode < FuzzTarget.MODES; mode++) {
            byte[] input = ByteBuffer.allocate(1 + valid.get(mode).length)
                    .put((byte) mode)
                    .put(valid.get(mode))
                    .array();
            String corpus = System.getProperty("fuzz.corpus");
            if (corpus != null) {
                Files.write(Files.createDirectories(Path.of(corpus)).resolve("valid-" + mode), input);
            }
            for (int round = 0; round < 100; round++) {
                byte[] mutant = input.clone();
                for (int changes = round % 4; changes > 0; changes--) {
                    mutant[1 + random.nextInt(mutant.length - 1)] = (byte) random.nextInt();
                }
                assertThatCode(() -> FuzzTarget.fuzzerTestOneInput(mutant))
                        .as(HexFormat.of().formatHex(mutant))
                        .doesNotThrowAnyException();
            }
        }
    }

    private static List<byte[]> validInputs() {
        var denied = new SluiceException(Reason.DENIED, "no");
        Message published = raw(Wire.PUBLISH, "00000001 0001 61 80  00000001 0001 64 80  00000009 0001 61 80");
        Message delivered =
                raw(Wire.DELIVER, "00000001  00000001 0001 0002 000000000000001c 0000000000000001 0000 61 80  000000");
        return List.of(
                Payload.of(Map.of(
                                "a",
                                Arrays.asList(1, -1.5, null, "é", new byte[2], Instant.EPOCH, Map.of(true, 1L << 40))))
                        .toByteArray(),
                FuzzTarget.frames(List.of(FuzzTarget.hello(Role.PULL), published)),
                FuzzTarget.frames(List.of(published, new Message.Bare(Wire.SYNC), new Greetings.Bye(denied))),
                FuzzTarget.frames(List.of(
                        new Requests.Progress(1, 0, 1, 1000, 1, 1, true, 0),
                        new Requests.Claim(1, 100),
                        new CallFrames.Serve(1, "w*"),
                        new CallFrames.Request(1, 0, false, null, "w", CallBody.of(Payload.of(Map.of()))),
                        new CallFrames.Notice(CallFrames.CANCEL, 1),
                        new Message.Brief(PresenceFrames.WATCH, 1),
                        new Requests.Subscribe(
                                2,
                                Requests.Start.CURSOR,
                                new Cursor(1, 0),
                                5,
                                9,
                                Duration.ZERO,
                                List.of("[a-z]*", "w?")),
                        new Message.Bare(Wire.RESUMED),
                        new Message.Bare(Wire.ASK_STATUS),
                        new Message.Brief(Wire.UNSUBSCRIBE, 2))),
                FuzzTarget.frames(List.of(
                        new Outcomes.Ack(0, false), new Outcomes.Refused(1, denied), new Outcomes.Ack(1, true))),
                FuzzTarget.frames(List.of(
                        delivered,
                        new Replies.GapFrame(1, 99, 3),
                        new Replies.Mark(1, 120, true),
                        new Message.Brief(Wire.THROTTLE, 1),
                        new Message.Brief(Wire.JAMMED, 1),
                        new Message.Brief(Wire.PRESSURE, 2),
                        new Replies.Rejected(2, denied),
                        raw(Wire.STATUS, "01 81 a9616464726573736573 91 a161"))));
    }

    private static Message raw(int type, String hex) {
        return new Message() {
            @Override
            public int type() {
                return type;
            }

            @Override
            public void putBody(ByteBuffer out) {
                out.put(HexFormat.of().parseHex(hex.replace(" ", "")));
            }
        };
    }
}
