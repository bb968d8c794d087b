package dev.sluice.unix.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.socket.Child;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spoils the files of a stopped store, finding events in them by their payloads alone. */
class DamageTest extends WithStore {
    private static final String SIZE = "storeSize=2MiB";
    private static final int TOTAL = 500;
    private static final long GAP = -1;

    @Test
    void aTornTailIsCutAndCursorsIntoItGetAGap() throws IOException {
        String cutOff;
        try (Child hub = hubProcess();
                Bus bus = rig.bus()) {
            publish(bus, 0, 9);
            publish(bus, 9, 10);
            cutOff = expect(bus.inbox(JOBS.fromStart()), 0, 10).cursor();
        }
        Path last = segmentOf(9);
        Files.write(last, Arrays.copyOf(Files.readAllBytes(last), offsetOf(9, last) + EVENT_SIZE / 2));

        runWith(9, 20);
        hub();
        Bus bus = rig.bus();

        expect(bus.inbox(JOBS.fromStart()), 0, 20);
        Inbox resumed = bus.inbox(JOBS.after(cutOff));
        expectGap(resumed);
    }

    /** In the first segment, in one in the middle, and in the last, which a start reads. */
    @ParameterizedTest
    @ValueSource(ints = {0, 250, TOTAL - 2})
    void aChangedByteCostsOneEventAndIsLogged(int victim) throws IOException {
        runWith(0, TOTAL, SIZE);
        Path segment = segmentOf(victim);
        int at = offsetOf(victim, segment) + 100;
        overwrite(segment, at, new byte[] {(byte) ~Files.readAllBytes(segment)[at]});
        ByteArrayOutputStream log = tapLog();

        assertThat(replay()).isEqualTo(allBut(victim, victim + 1));
        Await.until("the log names the file", () -> log.toString(UTF_8)
                .contains(segment.getFileName().toString()));
    }

    @Test
    void aStretchOfNoiseCostsOnlyTheEventsInIt() throws IOException {
        runWith(0, TOTAL, SIZE);
        Path segment = segments().get(1);
        long first = eventsIn(segment).get(5);
        int from = offsetOf(first, segment) + 10;
        byte[] noise = new byte[offsetOf(first + 20, segment) + 100 - from];
        new SplittableRandom(1).nextBytes(noise);
        overwrite(segment, from, noise);

        assertThat(replay()).isEqualTo(allBut(first, first + 21));
    }

    @Test
    void aDamagedHeaderCostsNoEvent() throws IOException {
        runWith(0, TOTAL, SIZE);
        overwrite(segments().get(1), 0, new byte[16]);

        assertThat(replay())
                .filteredOn(n -> n != GAP)
                .isEqualTo(LongStream.rangeClosed(0, TOTAL).boxed().toList());
    }

    @Test
    void aMissingSegmentIsAGap() throws IOException {
        runWith(0, TOTAL, SIZE);
        Path segment = segments().get(1);
        List<Long> lost = eventsIn(segment);
        Files.delete(segment);

        assertThat(replay()).isEqualTo(allBut(lost.get(0), lost.get(lost.size() - 1) + 1));
    }

    /** Starts a hub, publishes one more event, and returns all that it has as numbers and {@link #GAP}. */
    private List<Long> replay() {
        try (Hub hub = hub(SIZE);
                Bus bus = rig.bus()) {
            publish(bus, TOTAL, TOTAL + 1);
            Inbox inbox = bus.inbox(JOBS.fromStart());
            List<Long> seen = new ArrayList<>();
            while (!seen.contains((long) TOTAL)) {
                Delivery next = inbox.poll(Await.PATIENCE);
                seen.add(next instanceof Gap ? GAP : numberOf((Event) next));
            }
            return seen;
        }
    }

    private static List<Long> allBut(long from, long to) {
        return LongStream.rangeClosed(0, TOTAL)
                .filter(n -> n <= from || n >= to)
                .map(n -> n == from ? GAP : n)
                .boxed()
                .toList();
    }

    private Path segmentOf(long event) throws IOException {
        for (Path segment : segments()) {
            if (offsetOf(event, segment) >= 0) {
                return segment;
            }
        }
        throw new AssertionError("no segment has event " + event);
    }

    private static List<Long> eventsIn(Path segment) throws IOException {
        String bytes = Files.readString(segment, ISO_8859_1);
        return LongStream.range(0, TOTAL)
                .filter(n -> bytes.contains(payloadOf(n)))
                .boxed()
                .toList();
    }

    private static int offsetOf(long event, Path segment) throws IOException {
        return Files.readString(segment, ISO_8859_1).indexOf(payloadOf(event));
    }

    private static String payloadOf(long event) {
        return new String(Payloads.sized(event, EVENT_SIZE).toByteArray(), ISO_8859_1);
    }

    private static void overwrite(Path file, int offset, byte[] bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.wrap(bytes), offset);
        }
    }

    private ByteArrayOutputStream tapLog() {
        var written = new ByteArrayOutputStream();
        PrintStream original = System.err;
        rig.<AutoCloseable>closeLater(() -> System.setErr(original));
        System.setErr(new PrintStream(written, true, UTF_8));
        return written;
    }
}
