package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadingTest {
    private final SimDisk disk = new SimDisk(new Random(1));
    private final StoreRig rig = new StoreRig(disk, 16 << 20);

    @Test
    void eventsOfAnySizeComeBackThroughPiecesOfAnySize() {
        rig.open();
        for (int size : new int[] {0, 1, 65_490, 65_500, 65_536, 131_072, 524_250, 1_200_000, 7}) {
            rig.write(1, 1, size);
        }
        rig.reopen();

        for (int piece : new int[] {1000, 65_536, 2 << 20}) {
            assertThat(rig.read(0, (tag, length) -> true, piece)).isEqualTo(StoreRig.numbers(1, 9));
        }
    }

    @Test
    void recordsMayEndAnywhereInTheWritersBuffer() {
        rig.open();
        for (int slack = 0; slack < 100; slack++) {
            long from = rig.head;
            rig.add(new byte[RecordWriter.BUFFER_SIZE - 130 + slack]);
            rig.write(1, 1, 5);

            assertThat(rig.read(from, (tag, length) -> true, 1 << 20)).containsExactly(2L * slack + 1, 2L * slack + 2);
            rig.log.headMap(rig.head).replaceAll((start, envelope) -> new byte[0]);
        }
    }

    @Test
    void aPositionOrATimeIsFoundWithoutReadingItsWholeSegment() {
        rig.config = new StoreConfig(Path.of("unused"), 64 << 20, Duration.ZERO, Duration.ZERO);
        rig.open();
        long start = rig.loop.epochMillis();
        rig.write(900, 10, 500);
        assertThat(disk.segments()).hasSize(2);

        for (int batch = 0; batch < 900; batch += 29) {
            long before = disk.bytesRead();
            long millis = start + batch;
            long position = rig.startOf(10L * batch + 4);
            ByteBuffer out = ByteBuffer.allocate(600);

            assertThat(rig.<Long>withReader(reader -> reader.find(millis, rig.head)))
                    .isEqualTo(rig.startOf(10L * batch + 1));
            rig.withReader(reader -> reader.read(Place.at(position), rig.head, (tag, length) -> true, out));

            assertThat(Arrays.copyOf(out.array(), out.position())).isEqualTo(rig.log.get(position));
            assertThat(disk.bytesRead() - before).isLessThan(1_500_000);
        }
        assertThat(rig.<Long>withReader(reader -> reader.find(start + 900, rig.head)))
                .isEqualTo(rig.head);
    }

    @Test
    void aClockThatWasSetBackHidesNoEventFromASearchByTime() {
        rig.open();
        rig.write(100, 2, 500);
        long millis = rig.loop.epochMillis();
        rig.write(1, 1, 500);
        rig.loop.pass(Duration.ofSeconds(-5));
        rig.write(1500, 2, 500);

        assertThat(rig.<Long>withReader(reader -> reader.find(millis, rig.head)))
                .isEqualTo(rig.startOf(201));
    }

    @Test
    void aPositionInsideAnEventIsMisplaced() {
        rig.open();
        rig.write(1, 3, 20);

        Piece piece = rig.withReader(reader ->
                reader.read(Place.at(rig.startOf(2) + 1), rig.head, (tag, length) -> true, ByteBuffer.allocate(0)));

        assertThat(piece.loss()).isEqualTo(Piece.Loss.MISPLACED);
    }

    @Test
    void aStartReadsTheLastSegmentAndLittleElse() {
        rig.open();
        rig.write(60, 20, 10_000);
        rig.store().close();
        long before = disk.bytesRead();

        rig.open();

        assertThat(disk.segments()).hasSizeGreaterThan(8);
        assertThat(disk.bytesRead() - before).isLessThan(2 * rig.config.segmentSize());
    }
}
