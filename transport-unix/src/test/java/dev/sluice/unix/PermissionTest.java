package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may reach a hub, and who the hub says they are. */
class PermissionTest implements UnixUnderTest {
    @Test
    void socketsArePrivateFromTheirFirstInstantEvenUnderAnOpenUmask(Rig rig) throws IOException {
        Path directory = openDirectory(rig.address());
        var command = new ArrayList<>(List.of("sh", "-c", "umask 000; exec \"$@\"", "sh"));
        command.addAll(Child.java(List.of(), VisitorProgram.class));
        Child binder = Child.start(rig, command);
        binder.tell(rig.address() + " bind");
        binder.expect("done");
        Set<String> modes = new HashSet<>();

        // A mode that is put right only after binding shows for a moment in each round.
        for (int round = 0; round < 40 || modes.isEmpty(); round++) {
            binder.tell(rig.address() + " bind");
            Future<String> answer = rig.call(binder::line);
            while (!answer.isDone()) {
                addModesOfReachableSockets(directory, modes);
            }
            assertThat(Await.result(answer)).isEqualTo("done");
        }

        assertThat(modes).containsExactly("rw-------");
        for (String left : directory.toFile().list()) {
            assertThat(mode(directory.resolve(left))).as(left).matches("....-..-.");
        }
    }

    @Test
    void aMissingLastDirectoryIsMadePrivate(Rig rig) throws IOException {
        Path directory = rig.directory().resolve("bus");

        rig.bind("unix:" + directory, rig.hubOptions());

        assertThat(mode(directory)).isEqualTo("rwx------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rwxrwx---", "rwx---rwx"})
    void aDirectoryThatOthersCanWriteToIsRefused(String permissions, Rig rig) throws IOException {
        Path directory = UnixUnderTest.directoryOf(rig.address());
        Outsider.chmod(directory, permissions);

        assertThat(Expect.failure(SluiceException.Reason.CANNOT_BIND, rig::hub))
                .hasMessageContainingAll(directory.toString(), "writ", "chmod");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pubMode=0688", "pullMode=rw", "pubGroup=no-such-group"})
    void aBadModeOrGroupIsNamed(String setting, Rig rig) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.hub(setting))
                .withMessageContainingAll(setting.split("=", -1));
        assertThat(rig.hub().addresses()).containsExactly(rig.address());
    }

    /** One case, since starting the outsider is what takes the time. */
    @Test
    void modesAndGroupsDecideWhatAnOutsiderMayDoAndTheHubKnowsWhoItIs(Rig rig) throws IOException {
        Outsider outsider = Outsider.start(rig);
        checkThatAGroupMayListenButNotPublish(rig, outsider);
        for (String io : List.of("auto", "nio")) {
            checkThatAGroupMayPublishButNotListen(rig, outsider, io);
            checkThatAnOutsiderIsShutOut(rig, outsider, io);
        }
    }

    private static void checkThatAGroupMayListenButNotPublish(Rig rig, Outsider outsider) throws IOException {
        Path directory = openDirectory(rig.address());
        rig.hub("pubMode=0660", "pubGroup=" + outsider.group());
        Bus owner = rig.bus();
        owner.publish("news", Payloads.numbered(0));
        owner.flush();
        assertThat(mode(directory.resolve("pull.sock"))).isEqualTo("rw-------");
        assertThat(mode(directory.resolve("pub.sock"))).isEqualTo("rw-rw----");
        assertThat(Files.readAttributes(directory.resolve("pub.sock"), PosixFileAttributes.class)
                        .group()
                        .getName())
                .isEqualTo(outsider.group());
        if (outsider.isOwner()) {
            Outsider.chmod(directory.resolve("pull.sock"), "r--------");
        }

        assertThat(outsider.visit(rig.address(), "listen publish"))
                .startsWith("listen DENIED ")
                .contains("pull.sock");
    }

    private static void checkThatAGroupMayPublishButNotListen(Rig rig, Outsider outsider, String io)
            throws IOException {
        String address = rig.freshAddress();
        Path directory = openDirectory(address);
        rig.bind(address, rig.hubOptions("io=" + io, "pullMode=0660", "pullGroup=" + outsider.group()));
        Inbox inbox = rig.connect(address, rig.clientOptions()).inbox("visit");
        if (outsider.isOwner()) {
            Outsider.chmod(directory.resolve("pub.sock"), "r--------");
        }

        assertThat(outsider.visit(address + "?name=root&io=" + io, "publish listen"))
                .startsWith("publish DENIED ")
                .contains("pub.sock");
        assertThat(Await.event(inbox).sender()).isEqualTo(new Sender(Sender.Proof.OS_USER, outsider.user(), "root"));
    }

    private static void checkThatAnOutsiderIsShutOut(Rig rig, Outsider outsider, String io) throws IOException {
        String address = rig.freshAddress();
        Path directory = openDirectory(address);
        Hub hub = rig.bind(
                address,
                rig.hubOptions("pullMode=" + outsider.forbiddingMode(), "pubMode=" + outsider.forbiddingMode()));

        assertThat(outsider.visit(address + "?io=" + io, "connect"))
                .startsWith("DENIED ")
                .contains(directory.toString())
                .containsIgnoringCase("permission denied");

        hub.close();
        Path readOnly = openDirectory(rig.freshAddress());
        Outsider.chmod(readOnly, "r-xr-xr-x");
        assertThat(outsider.visit("unix:" + readOnly + "/bus?io=" + io, "bind"))
                .contains(readOnly.toString())
                .containsIgnoringCase("permission denied");
    }

    private static Path openDirectory(String address) throws IOException {
        Path directory = UnixUnderTest.directoryOf(address);
        Outsider.chmod(directory, "rwxr-xr-x");
        return directory;
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }

    /** Looks wherever another user could. */
    private static void addModesOfReachableSockets(Path directory, Set<String> modes) throws IOException {
        try (var entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                PosixFileAttributes file = Files.readAttributes(entry, PosixFileAttributes.class);
                String mode = PosixFilePermissions.toString(file.permissions());
                if (file.isOther()) {
                    modes.add(mode);
                } else if (file.isDirectory() && !mode.endsWith("------")) {
                    addModesOfReachableSockets(entry, modes);
                }
            }
        } catch (NoSuchFileException renamedOrRemoved) {
            // The next look sees what became of it.
        }
    }
}
