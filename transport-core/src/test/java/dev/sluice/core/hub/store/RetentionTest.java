package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final int SIZE = 64 << 10;

    private final SimDisk disk = new SimDisk(new Random(1));
    private final StoreRig rig = new StoreRig(disk, SIZE);

    @Test
    void theOldestSegmentsGoAndTheirStateStays() {
        var future = new StateKey(200, 5, 6);
        Store store = rig.open();
        long start = rig.loop.epochMillis();
        store.submit(0, Map.of(future, new byte[] {7}));
        for (int i = 0; i < 300; i++) {
            rig.write(1, 2, 300);
            assertThat(disk.used())
                    .isLessThanOrEqualTo(SIZE + Header.SIZE)
                    .isEqualTo(store.status().used() + Header.SIZE);
        }
        int dropped = rig.log.headMap(store.oldest()).size();

        assertThat(disk.used()).isGreaterThan(SIZE - 2 * rig.config.segmentSize());
        assertThat(rig.read(0, (tag, length) -> true, 4096))
                .startsWith(StoreRig.EXPIRED, dropped + 1L)
                .endsWith(600L);
        assertThat(store.status().oldest()).contains(Instant.ofEpochMilli(start + dropped / 2));
        assertThat(rig.<Long>withReader(reader -> reader.find(start + dropped / 2 - 1, rig.head)))
                .isEqualTo(-1);
        assertThat(rig.<Long>withReader(reader -> reader.find(start + dropped / 2, rig.head)))
                .isEqualTo(store.oldest());
        rig.reopen();
        assertThat(rig.store().recovered().get(future)).containsExactly(7);
        assertThat(rig.loop.hasTimers()).isFalse();
    }

    @Test
    void whatIsKeptOutlastsTheSizeUntilItIsLetGo() {
        Store store = rig.open();
        store.keepFrom(0);
        rig.write(200, 2, 300);
        assertThat(store.oldest()).isZero();

        store.keepFrom(Long.MAX_VALUE);
        rig.loop.run();

        assertThat(store.status().used()).isLessThanOrEqualTo(SIZE);
    }

    @Test
    void anIdleStoreDropsEventsForTheirAge() {
        rig.config = new StoreConfig(Path.of("unused"), SIZE, Duration.ofMinutes(8), Duration.ZERO);
        Store store = rig.open();
        rig.write(1, 2, 20);
        passMinutes(4);
        rig.write(1, 2, 20);

        passMinutes(3);
        assertThat(rig.readAll()).containsExactly(1L, 2L, 3L, 4L);
        passMinutes(2);
        assertThat(rig.readAll()).containsExactly(3L, 4L);
        passMinutes(4);
        assertThat(store.oldest()).isEqualTo(rig.head);
        assertThat(store.status().oldest()).isEmpty();
        assertThat(rig.loop.hasTimers()).isFalse();
    }

    @Test
    void aDamagedHeaderDoesNotKeepEventsPastTheirAge() {
        rig.config = new StoreConfig(Path.of("unused"), SIZE, Duration.ofMinutes(8), Duration.ZERO);
        rig.open();
        rig.write(1, 2, 20);
        passMinutes(4);
        rig.store().close();
        String last = disk.segments().get(1);
        byte[] bytes = disk.contentOf(last);
        bytes[0] ^= 1;
        disk.plant(last, bytes);

        Store store = rig.open();
        assertThat(rig.readAll()).containsExactly(1L, 2L);
        passMinutes(5);

        assertThat(store.oldest()).isEqualTo(rig.head);
    }

    @Test
    void stateWithoutEventsDoesNotGrowTheStore() {
        rig.open();
        for (int i = 0; i < 1000; i++) {
            rig.submit();
        }

        assertThat(disk.used()).isLessThan(2 * rig.config.segmentSize());
        assertThat(rig.store().status().used()).isEqualTo(disk.used() - Header.SIZE);
    }

    @Test
    void eachRunsEndOutlivesItsSegment() {
        rig.open();
        rig.write(1, 1, 20);
        long end = rig.head;
        rig.reopen();
        rig.write(300, 2, 300);
        rig.reopen();

        assertThat(rig.store().oldest()).isGreaterThan(end);
        assertThat(LongStream.of(1, 2, 99).map(rig.store()::endOf)).containsExactly(end, rig.head, -1L);
    }

    @Test
    void aFullDiskAcknowledgesNothingServesReadsAndHealsAtAnyPoint() {
        for (int room = 0; room < 9000; room += 37) {
            var small = new SimDisk(new Random(room));
            var full = new StoreRig(small, SIZE);
            Store store = full.open();
            small.limitTo(small.used() + room);
            full.write(20, 2, 300);

            assertThat(store.obstacle()).hasMessageContaining("No space left on device");
            assertThat(store.status().full()).isTrue();
            assertThat(full.readAll())
                    .isEqualTo(
                            StoreRig.numbers(1, full.log.headMap(store.stored()).size()));
            small.limitTo(Long.MAX_VALUE);
            full.loop.pass(Duration.ofSeconds(1));

            assertThat(store.obstacle()).isNull();
            assertThat(full.warnings).hasSize(2);
            small.cutPower();
            full.open();
            assertThat(full.readAll()).isEqualTo(StoreRig.numbers(1, 40));
        }
    }

    @Test
    void aStoreOpensForReadingOnAFullDisk() {
        rig.open();
        rig.write(1, 2, 20);
        rig.store().close();
        disk.limitTo(disk.used());

        assertThat(rig.open().obstacle()).isNotNull();
        assertThat(rig.readAll()).containsExactly(1L, 2L);
    }

    private void passMinutes(int minutes) {
        for (int i = 0; i < 2 * minutes; i++) {
            rig.loop.pass(Duration.ofSeconds(30));
        }
    }
}
