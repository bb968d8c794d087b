package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DamageTest {
    private final SimDisk disk = new SimDisk(new Random(1));
    private final StoreRig rig = new StoreRig(disk, 16 << 10);

    @Test
    void anyChangedByteLosesAtMostTheEventThatItIsIn() {
        rig.open();
        rig.submit();
        rig.write(5, 3, 20);
        rig.store().close();
        var files = new TreeMap<String, byte[]>();
        Stream.concat(disk.segments().stream(), Stream.of(Names.ID))
                .forEach(name -> files.put(name, disk.contentOf(name)));
        assertThat(files).hasSize(3);

        files.forEach((name, bytes) -> {
            for (int offset = 0; offset < bytes.length; offset++) {
                disk.segments().forEach(disk::remove);
                files.forEach(disk::plant);
                flip(name, offset);
                List<Long> expected = StoreRig.numbers(1, 15);
                int number = eventAt(bytes, offset);
                if (number > 0) {
                    expected.set(number - 1, StoreRig.GAP);
                }
                rig.warnings.clear();

                Store store = rig.open();

                assertThat(rig.readAll()).as("%s at %d", name, offset).isEqualTo(expected);
                assertThat(number == 0 || rig.warnings.toString().contains(name))
                        .isTrue();
                assertThat(store.endOf(1)).isEqualTo(rig.head);
                assertThat(!store.recovered().containsKey(StoreRig.SESSION) || rig.recoveredCount() == 15)
                        .isTrue();
                store.close();
            }
        });
    }

    @Test
    void damageToTheLastBatchBeforeAKillIsNotTakenForATornTail() {
        rig.open();
        rig.submit();
        rig.write(1, 3, 20);
        disk.kill();
        String name = disk.segments().get(0);
        flip(name, offsetOf(disk.contentOf(name), 2) + 40);

        assertThat(rig.open().recovered()).containsKey(StoreRig.SESSION);
        assertThat(rig.readAll()).containsExactly(1L, StoreRig.GAP, 3L);
    }

    @Test
    void aFileCutAtAnyLengthEndsWithAWholeBatch() {
        rig.open();
        rig.submit();
        rig.write(6, 3, 20);
        disk.kill();
        var log = new TreeMap<>(rig.log);
        String last = disk.segments().get(1);
        byte[] bytes = disk.contentOf(last);

        for (int length = 0; length < bytes.length; length++) {
            disk.segments().stream().skip(1).forEach(disk::remove);
            disk.plant(last, Arrays.copyOf(bytes, length));
            rig.log.putAll(log);

            rig.open();

            assertThat(rig.log.size() % 3).isZero();
            assertThat(rig.recoveredCount()).isEqualTo(rig.log.size());
            assertThat(rig.readAll()).isEqualTo(StoreRig.numbers(1, rig.log.size()));
            disk.kill();
        }
    }

    @Test
    void aMissingSegmentIsOneGap() {
        rig.open();
        rig.write(8, 1, 500);
        disk.remove(disk.segments().get(1));

        assertThat(rig.readAll()).containsExactly(1L, 2L, StoreRig.GAP, 5L, 6L, 7L, 8L);
        rig.reopen();
        assertThat(rig.readAll()).containsExactly(1L, 2L, StoreRig.GAP, 5L, 6L, 7L, 8L);
    }

    @Test
    void recordsInsideAPayloadAreNotTakenForTheStoresOwn() {
        rig.open();
        rig.write(1, 2, 20);
        String name = disk.segments().get(0);
        rig.add(disk.contentOf(name));
        rig.write(1, 1, 20);
        rig.store().close();
        flip(name, offsetOf(disk.contentOf(name), 3) - 1);

        rig.open();

        assertThat(rig.readAll()).containsExactly(1L, 2L, StoreRig.GAP, 4L);
    }

    @Test
    void aPageThatCannotBeReadCostsOnlyItsEvents() {
        var large = new StoreRig(disk, 1 << 20);
        large.open();
        large.write(1, 5, 3000);
        disk.spoil(disk.segments().get(0), 5000);

        assertThat(large.readAll()).containsExactly(1L, StoreRig.GAP, 4L, 5L);
    }

    @Test
    void anOldSegmentWhoseHeaderCannotBeReadDoesNotKeepTheHubFromStarting() {
        rig.open();
        rig.write(8, 1, 500);
        rig.store().close();
        String first = disk.segments().get(0);
        disk.spoil(first, 0);

        rig.open();

        assertThat(rig.warnings.get(0)).contains("The header of " + first);
        assertThat(rig.readAll()).isEqualTo(StoreRig.numbers(1, 8));
    }

    @Test
    void anEventOverTodaysMaxEventSizeIsAGapForThoseWhoWantIt() {
        rig.open();
        rig.write(1, 1, 100);
        rig.write(1, 1, 101);
        rig.write(1, 1, 100);
        rig.maxEventSize = 100;
        rig.reopen();

        assertThat(rig.readAll()).containsExactly(1L, StoreRig.GAP, 3L);
        assertThat(rig.warnings).singleElement().asString().contains("101 bytes, and maxEventSize is now 100");
        assertThat(rig.read(0, (tag, length) -> tag[2] != '2', 4096)).containsExactly(1L, 3L);
    }

    private void flip(String name, int offset) {
        byte[] bytes = disk.contentOf(name);
        bytes[offset] ^= 0x10;
        disk.plant(name, bytes);
    }

    /** The number of the event whose record has this offset, or zero. */
    private int eventAt(byte[] file, int offset) {
        int number = 0;
        for (byte[] envelope : rig.log.values()) {
            int at = indexOf(file, envelope);
            number++;
            if (at >= 0 && offset >= at - Records.BODY && offset < at + envelope.length + Integer.BYTES) {
                return number;
            }
        }
        return 0;
    }

    private int offsetOf(byte[] file, long number) {
        return indexOf(file, Objects.requireNonNull(rig.log.get(rig.startOf(number))));
    }

    private static int indexOf(byte[] file, byte[] part) {
        return new String(file, StandardCharsets.ISO_8859_1).indexOf(new String(part, StandardCharsets.ISO_8859_1));
    }
}
