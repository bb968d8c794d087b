package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

/** The directories that a hub refuses, and what it makes of the one that it takes. */
class DirectoryTest extends WithStore {
    @Test
    void onlyItsOwnerCanReadAStore() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectory(store), PosixFilePermissions.fromString("rwxr-xr-x"));

        runWith(0, 1);

        assertThat(mode(store)).isEqualTo("rwx------");
        assertThat(files()).isNotEmpty().allSatisfy(file -> assertThat(mode(file))
                .isEqualTo("rw-------"));
    }

    @Test
    void someoneElsesDirectoryIsRefused() throws IOException {
        Files.writeString(Files.createDirectory(store).resolve("notes.txt"), "mine");

        expectRefusal("notes.txt");
    }

    @Test
    void aReadOnlyStoreIsRefused() throws IOException {
        runWith(0, 1);
        Files.setPosixFilePermissions(store, PosixFilePermissions.fromString("r-x------"));
        rig.<AutoCloseable>closeLater(
                () -> Files.setPosixFilePermissions(store, PosixFilePermissions.fromString("rwx------")));

        expectRefusal("read-only");
    }

    /** A segment starts with eight bytes of magic, the version, and the CRC-32C of those. */
    @Test
    void aNewerFormatIsRefused() throws IOException {
        runWith(0, 1);
        Path segment = segments().get(0);
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segment)).putInt(8, 2);
        var checksum = new CRC32C();
        checksum.update(bytes.array(), 0, 12);
        Files.write(segment, bytes.putInt(12, (int) checksum.getValue()).array());

        expectRefusal("version 2");
    }

    @Test
    void aSecondHubIsRefusedAndTheFirstGoesOn() throws IOException {
        Child first = hubProcess();

        expectRefusal("pid " + first.pid());

        Bus bus = rig.bus();
        publish(bus, 0, 1);
        expect(bus.inbox(JOBS.fromStart()), 0, 1);
    }

    /** Closing any channel to a locked file would give up the process's lock. */
    @Test
    void aRefusalInTheSameProcessLeavesTheStoreLocked() throws IOException {
        hub();
        Path alias = Files.createSymbolicLink(store.resolveSibling("alias"), store);

        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> Hub.bind(rig.freshAddress() + "?store=" + alias))
                .withMessageContaining("in use");

        assertThat(Child.start(rig, HubProgram.class, rig.freshAddress() + "?store=" + store)
                        .line())
                .contains("CANNOT_BIND", "in use");
    }

    private void expectRefusal(String cause) throws IOException {
        List<String> before = snapshot();

        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> rig.bind(rig.freshAddress() + "?store=" + store, rig.hubOptions()))
                .withMessageContainingAll(store.toString(), cause)
                .extracting(SluiceException::reason)
                .isEqualTo(SluiceException.Reason.CANNOT_BIND);

        assertThat(snapshot()).isEqualTo(before);
    }

    private List<String> snapshot() throws IOException {
        var lines = new ArrayList<>(List.of(mode(store)));
        for (Path file : files()) {
            lines.add(file + " " + mode(file) + " " + Files.getLastModifiedTime(file) + " "
                    + Arrays.hashCode(Files.readAllBytes(file)));
        }
        return lines;
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
