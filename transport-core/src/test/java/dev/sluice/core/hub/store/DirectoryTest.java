package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.inspect.StoreCheck;
import dev.sluice.syntax.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTest {
    @TempDir
    Path temp;

    @Test
    void aStoreIsPrivate() throws IOException {
        Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createDirectory(temp.resolve("lost+found"));

        rigIn(temp).open().close();

        assertThat(modeOf(temp)).isEqualTo("rwx------");
        for (String name : List.of(Names.ID, Names.LOCK, Names.PID, Names.segment(0))) {
            assertThat(modeOf(temp.resolve(name))).isEqualTo("rw-------");
        }
    }

    @Test
    void aSecondHubIsRefusedUnderAnyNameUntilTheFirstCloses() throws IOException {
        Path directory = temp.resolve("new/store");
        Store first = rigIn(directory).open();
        Path link = Files.createSymbolicLink(temp.resolve("link"), directory);

        expectRefusal(
                link, "in use by another hub (pid " + ProcessHandle.current().pid() + ")");
        assertThatThrownBy(() -> StoreCheck.run(link, new StoreCheck.Listener() {}))
                .hasMessageContaining("in use");
        first.close();
        Store second = rigIn(link).open();
        assertThat(second.hubId()).isEqualTo(first.hubId());
        second.close();
    }

    /** A link to nowhere stands for a segment that the first hub deletes just after the second has listed it. */
    @Test
    void aSecondHubIsToldOfTheFirstWhileThatDeletesSegments() throws IOException {
        Store first = rigIn(temp).open();
        Files.createSymbolicLink(temp.resolve(Names.segment(99)), temp.resolve("deleted"));

        assertThatThrownBy(rigIn(temp)::open).hasMessageContaining("in use by another hub");
        first.close();
    }

    /** Once the directory has moved, its path can no more be opened than in a process that is out of descriptors. */
    @Test
    void syncingTheDirectoryNeedsNoNewDescriptor() throws IOException {
        var disk = new FileDisk(temp.resolve("store"));
        disk.lock();
        Files.move(temp.resolve("store"), temp.resolve("moved"));

        assertThatNoException().isThrownBy(disk::sync);
        disk.unlock();
    }

    @Test
    void someoneElsesDirectoryIsRefused() throws IOException {
        Files.writeString(temp.resolve("0000000000000000.log"), "mine");

        expectRefusal(temp, "not a Sluice store, and holds someone else's file \"0000000000000000.log\"");
        assertThatThrownBy(rigIn(temp.resolve("0000000000000000.log"))::open).hasMessageContaining("not directory");
    }

    @Test
    void aReadOnlyDirectoryIsRefused() throws IOException {
        Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("r-x------"));

        expectRefusal(temp, "is read-only");
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        rigIn(temp).open().close();
        Files.delete(temp.resolve(Names.LOCK));
        ByteBuffer header = ByteBuffer.wrap(Files.readAllBytes(temp.resolve(Names.segment(0))));
        var crc = new CRC32C();
        crc.update(header.putInt(8, 2).array(), 0, 12);
        Files.write(
                temp.resolve(Names.segment(0)),
                header.putInt(12, (int) crc.getValue()).array());

        expectRefusal(temp, "has format version 2, and this Sluice reads 1");
    }

    @Test
    void aRenamedSegmentIsRefused() throws IOException {
        rigIn(temp).open().close();
        Files.copy(temp.resolve(Names.segment(0)), temp.resolve(Names.segment(99)));

        expectRefusal(temp, "was renamed, or belongs to another store");
    }

    @Test
    void aCheckTellsDamageFromATornTailAndChangesNothing() throws IOException {
        StoreRig rig = rigIn(temp);
        rig.open();
        rig.write(8, 1, 500);
        rig.store().close();
        Path first = temp.resolve(Names.segment(0));
        byte[] bytes = Files.readAllBytes(first);
        bytes[400] ^= 1;
        Files.write(first, bytes);
        Files.delete(temp.resolve(Names.segment(rig.startOf(5))));
        Files.write(temp.resolve(Names.segment(rig.startOf(7))), new byte[9], StandardOpenOption.APPEND);
        String before = snapshot(temp);
        var seen = new ArrayList<String>();

        StoreCheck.Report report = StoreCheck.run(temp, new StoreCheck.Listener() {
            @Override
            public boolean onDelivery(Delivery delivery) {
                return seen.add(delivery instanceof Event event ? event.tag() : "gap");
            }
        });

        assertThat(seen).containsExactly("gap", "n/2", "n/3", "n/4", "gap", "n/7", "n/8");
        assertThat(report.events()).isEqualTo(5);
        assertThat(report.tornBytes()).isEqualTo(9);
        assertThat(report.damage())
                .extracting(StoreCheck.Damage::file)
                .containsExactly(Names.segment(0), Names.segment(rig.startOf(3)));
        assertThat(snapshot(temp)).isEqualTo(before);
    }

    @Test
    void settingsAreCheckedByName() {
        assertThat(StoreConfig.of(new Settings(Map.of()))).isEmpty();
        assertThat(StoreConfig.of(new Settings(Map.of("store", "/a"))))
                .contains(new StoreConfig(Path.of("/a"), 1 << 30, Duration.ZERO, Duration.ZERO));
        Map.of(
                        Map.of("sync", "1s"), "sync is set but store is not",
                        Map.of("store", ""), "store names no directory",
                        Map.of("store", "a", "sync", "never"), "must be always, or a period",
                        Map.of("store", "a", "storeAge", "0"), "storeAge is \"0\"",
                        Map.of("store", "a", "storeSize", "1KiB"), "must be 262144 to")
                .forEach((settings, message) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> StoreConfig.of(new Settings(settings)))
                        .withMessageContaining(message));
    }

    private static StoreRig rigIn(Path directory) {
        return new StoreRig(new FileDisk(directory), 16 << 10);
    }

    private static void expectRefusal(Path directory, String message) throws IOException {
        String before = snapshot(directory);
        assertThatThrownBy(rigIn(directory)::open)
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.reason()).isEqualTo(Reason.CANNOT_BIND))
                .hasMessageContaining(message);
        assertThat(snapshot(directory)).isEqualTo(before);
    }

    private static String snapshot(Path directory) throws IOException {
        var text = new StringBuilder(modeOf(directory));
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.sorted().toList()) {
                text.append(file).append(Files.size(file)).append(Files.getLastModifiedTime(file));
            }
        }
        return text.toString();
    }

    private static String modeOf(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
