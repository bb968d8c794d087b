package dev.sluice.core.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.Gap;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Pins version 1 of the wire and of cursors. The bytes follow docs/protocol.md, and must never change. */
class GoldenTest {
    private static final String MAGIC = "534c55494345 01 ";
    private static final String ONE = " 0000000000000001 ";
    private static final String TWO = " 0000000000000002 ";
    private static final String THREE = " 0000000000000003 ";
    private static final String ID = " 00000007 ";

    static Stream<Arguments> frames() {
        var denied = new SluiceException(Reason.DENIED, "no");
        Duration second = Duration.ofSeconds(1);
        return Stream.of(
                golden(
                        new Greetings.Hello(
                                Role.PULL,
                                new UUID(1, 2),
                                1,
                                2,
                                3,
                                second,
                                new Status.Socket("nio", 4, 5),
                                "é",
                                Features.NONE),
                        Greetings.Hello::read,
                        "00000046 01" + MAGIC + "01" + ONE + TWO + ONE + TWO + THREE
                                + "000003e8 00000004 00000005 00036e696f 0002c3a9"),
                golden(
                        new Greetings.Welcome(1, 2, 4, 16, 5, second, Features.NONE, 1),
                        Greetings.Welcome::read,
                        "0000002c 02" + MAGIC + ONE + TWO + "00000004 0000000000000010 00000005 000003e8"),
                golden(new Greetings.Bye(denied), Greetings.Bye::read, "00000006 03 02 00026e6f"),
                golden(new Outcomes.Ack(2, true), Outcomes.Ack::read, "0000000a 12" + TWO + "01"),
                golden(new Outcomes.Refused(3, denied), Outcomes.Refused::read, "0000000e 13" + THREE + "02 00026e6f"),
                golden(
                        new Requests.Subscribe(7, Requests.Start.RESUME, new Cursor(1, 2), 3, 1, second, List.of("a*")),
                        Requests.Subscribe::read,
                        "00000034 20" + ID + "03" + ONE + TWO + THREE + ONE + "00000000000003e8 0001 0002612a"),
                golden(
                        new Replies.Subscribed(7, 1, Gap.Cause.OTHER_HUB),
                        Replies.Subscribed::read,
                        "0000000e 21" + ID + ONE + "02"),
                golden(new Replies.Rejected(7, denied), Replies.Rejected::read, "0000000a 22" + ID + "02 00026e6f"),
                golden(new Replies.Mark(7, 1, true), Replies.Mark::read, "0000000e 26" + ID + ONE + "01"),
                golden(new Replies.GapFrame(7, 1, 2), Replies.GapFrame::read, "00000015 27" + ID + ONE + TWO),
                golden(
                        new Requests.Progress(7, 1, 2, 3, 0, 2, true, 0),
                        Requests.Progress::read,
                        "00000036 28" + ID + ONE + TWO + THREE + " 0000000000000000 " + TWO + "01 0000000000000000"),
                golden(
                        new Greetings.Hello(
                                Role.PUB, new UUID(1, 2), 1, 2, 3, second, new Status.Socket("nio", 4, 5), "é", 3),
                        Greetings.Hello::read,
                        "0000004e 01" + MAGIC + "02" + ONE + TWO + ONE + TWO + THREE
                                + "000003e8 00000004 00000005 00036e696f 0002c3a9" + THREE),
                golden(
                        new Greetings.Welcome(1, 2, 4, 16, 5, second, 3, 2),
                        Greetings.Welcome::read,
                        "0000003c 02" + MAGIC + ONE + TWO + "00000004 0000000000000010 00000005 000003e8" + THREE
                                + TWO),
                golden(
                        new Replies.Subscribed(7, 1, Gap.Cause.UNREADABLE),
                        Replies.Subscribed::read,
                        "0000000e 21" + ID + ONE + "04"),
                golden(new Replies.Warning(7, "no"), Replies.Warning::read, "00000009 82" + ID + "00026e6f"),
                golden(new Requests.Claim(2, 3), Requests.Claim::read, "0000000a 81 02" + THREE),
                golden(
                        new Requests.Progress(7, 1, 2, 3, 1, 2, true, 1),
                        Requests.Progress::read,
                        "0000002e 28" + ID + ONE + TWO + THREE + ONE + TWO + "01"));
    }

    @ParameterizedTest
    @EnumSource
    void everyCauseIsStillAGapOnTheWire(Gap.Cause cause) {
        ByteBuffer body = ByteBuffer.allocate(64);
        new Replies.Subscribed(7, 1, cause).putBody(body);
        assertThat(Replies.Subscribed.read(body.flip()).gap()).isNotNull();
    }

    @ParameterizedTest
    @MethodSource("frames")
    void aFrameHasItsBytesAndIsReadDespiteLaterFields(
            Message message, Function<ByteBuffer, Message> reader, String hex) {
        assertThat(written(message)).isEqualTo(hex);

        Message read = reader.apply(
                ByteBuffer.wrap(HexFormat.of().parseHex(hex + "ffff")).position(Wire.FRAME_HEADER));

        assertThat(written(read)).isEqualTo(hex);
    }

    @Test
    void theSmallFramesHaveTheirBytes() {
        assertThat(Stream.of(Wire.PING, Wire.PUBLISH, Wire.SYNC, Wire.RESUMED, Wire.ASK_STATUS)
                        .map(type -> written(new Message.Bare(type))))
                .containsExactly("0000000104", "0000000110", "0000000111", "0000000124", "0000000130");
        assertThat(Stream.of(Wire.UNSUBSCRIBE, Wire.DELIVER, Wire.THROTTLE, Wire.JAMMED)
                        .map(type -> written(new Message.Brief(type, 1))))
                .containsExactly(
                        "000000052300000001", "000000052500000001", "000000052900000001", "000000052a00000001");
        assertThat(written(new Replies.StatusPart(true, ByteBuffer.wrap(new byte[] {9}))))
                .isEqualTo("00000003310109");
    }

    @Test
    void reasonsHaveTheirCodes() {
        assertThat(Stream.of(
                                Reason.CLOSED,
                                Reason.PROTOCOL,
                                Reason.DENIED,
                                Reason.TOO_LARGE,
                                Reason.LIMIT,
                                Reason.TIMEOUT,
                                Reason.MALFORMED,
                                Reason.UNREACHABLE,
                                Reason.FAILED)
                        .map(reason -> written(new Greetings.Bye(new SluiceException(reason, "")))
                                .substring(10, 12)))
                .containsExactly("00", "01", "02", "03", "04", "05", "06", "07", "08");
    }

    @Test
    void aDeliveredEventHasItsHead() {
        ByteBuffer header = ByteBuffer.allocate(Envelope.HEADER);
        Envelope.putHeader(header, 0, 5, 6, 7, 1, 2);

        assertThat(HexFormat.of().formatHex(header.array()))
                .isEqualTo(("00000005 0006 0007" + ONE + TWO).replace(" ", ""));
        assertThat(Stream.of(Sender.Proof.NONE, Sender.Proof.OS_USER, Sender.Proof.CERTIFICATE)
                        .map(proof -> HexFormat.of().formatHex(Envelope.encode(new Sender(proof, "a", "bc")))))
                .containsExactly("0001616263", "0101616263", "0201616263");
    }

    @Test
    void theStatusHasItsKeys() {
        var socket = new Status.Socket("nio", 1, 2);
        var feed = new Status.Feed(List.of("*"), Duration.ofMillis(3), 4, Duration.ofMillis(5), 6, true, false);
        var client = new Status.Client(
                new Sender(Sender.Proof.OS_USER, "a", "b"),
                OptionalLong.of(7),
                true,
                List.of(new Status.Connection("pub", "there", socket, socket)),
                List.of(feed));
        var status = new Status(
                List.of("unix:/a"),
                "nio",
                Duration.ofMillis(8),
                9,
                new Status.Traffic(10, 11, 12, 13, true, 14),
                new Status.Log(15, 16, Duration.ofMillis(17)),
                List.of(client),
                List.of(new Status.Disconnect(Instant.ofEpochMilli(18), "who", "why")));

        byte[] bytes = StatusCodec.encode(status);

        assertThat(StatusCodec.decode(bytes)).isEqualTo(status);
        assertThat(String.join(" ", keys(Payload.wrap(bytes).data(), new TreeSet<>())))
                .isEqualTo(
                        "addresses backlog bytes bytesPerSecond client clientEnd clients connections cutLoose disconnects events"
                                + " eventsPerSecond expiredHolds holdMs holding hubEnd io logReachMs logSize logUsed lost maxEventSize"
                                + " oldestAgeMs patterns paused peer pid rcvbuf reason role self sender sndbuf subscriptions timeMs uptimeMs");
    }

    @Test
    void aStoresFiguresTravelUnderOneKeyOfTheStatus() {
        var store = new Status.Store(
                1,
                2,
                Optional.of(Instant.ofEpochMilli(3)),
                true,
                Duration.ofMillis(4),
                5,
                Duration.ofNanos(6),
                Duration.ofNanos(7));
        var status = new Status(
                List.of(),
                "nio",
                Duration.ZERO,
                0,
                new Status.Traffic(0, 0, 0, 0, false, 0),
                new Status.Log(0, 0, Duration.ZERO),
                List.of(),
                List.of(),
                Optional.of(store),
                List.of());

        byte[] bytes = StatusCodec.encode(status);

        assertThat(StatusCodec.decode(bytes)).isEqualTo(status);
        assertThat(String.join(" ", keys(Payload.wrap(bytes).data().getMap("store"), new TreeSet<>())))
                .isEqualTo("full longestSyncNs meanSyncNs oldestMs size syncPeriodMs syncs used");
    }

    @Test
    void aStoredCursorOpens() {
        var cursor = new Cursor(0xf123456789abcdefL, 0x2a00);

        assertThat(Cursor.parse("1-f123456789abcdef-2a00")).isEqualTo(cursor);
        assertThat(cursor).hasToString("1-f123456789abcdef-2a00");
    }

    private static Set<String> keys(Object value, Set<String> found) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> keys(item, found).add((String) key));
        } else if (value instanceof List<?> list) {
            list.forEach(item -> keys(item, found));
        }
        return found;
    }

    private static Arguments golden(Message message, Function<ByteBuffer, Message> reader, String hex) {
        return arguments(message, reader, hex.replace(" ", ""));
    }

    private static String written(Message message) {
        ByteBuffer out = ByteBuffer.allocate(200);
        message.putFrame(out);
        return HexFormat.of().formatHex(out.array(), 0, out.position());
    }
}
