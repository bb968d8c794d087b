package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A hub's files are deleted or replaced under it. A hub looks once a second, so each test harms several hubs at once. */
class RepairTest implements UnixUnderTest {
    private static final List<String> FILES = List.of("pull.sock", "pub.sock", "hub.lock", "hub.pid");
    private static final int STICKY = 0b1_000_000_000;

    @Test
    void whatIsDeletedOrDeadIsPutBackAndConnectionsLiveOn(Rig rig) throws IOException {
        List<Harm> harms = new ArrayList<>();
        FILES.forEach(name -> harms.add(directory -> Files.delete(directory.resolve(name))));
        harms.add(directory -> Files.move(directory, directory.resolveSibling("moved")));
        harms.add(directory -> replace(directory.resolve("hub.lock"), ""));
        harms.add(directory -> {
            listenOver(directory.resolve("pull.sock")).close();
            Files.delete(directory.resolve("pub.sock"));
        });
        List<Victim> victims = new ArrayList<>();
        List<Inbox> inboxes = new ArrayList<>();
        for (Harm harm : harms) {
            for (String io : List.of("io=auto", "io=nio")) {
                Victim victim = Victim.start(rig, io, "pubMode=0660");
                victims.add(victim);
                inboxes.add(rig.connect(victim.address(), rig.clientOptions()).inbox("a"));
                // The pid file is the last that a hub puts back.
                harm.to(victim.directory);
                Files.deleteIfExists(victim.directory.resolve("hub.pid"));
            }
        }

        for (int i = 0; i < victims.size(); i++) {
            Victim victim = victims.get(i);
            Await.until("the files are back", victim::hasAllFiles);
            Bus late = rig.connect(victim.address(), rig.clientOptions());
            Inbox fresh = late.inbox("a");
            late.publish("a", Payloads.numbered(i));

            assertThat(Await.event(inboxes.get(i)).payload()).isEqualTo(Payloads.numbered(i));
            assertThat(Await.event(fresh).payload()).isEqualTo(Payloads.numbered(i));
            assertThat(Files.getPosixFilePermissions(victim.directory.resolve("pub.sock")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
            assertThat(HubLock.tryAcquire(victim.directory.resolve("hub.lock"))).isNull();
            late.close();
            victim.hub.close();
            assertThat(victim.directory.toFile().list()).containsExactly("hub.lock");
        }
    }

    @Test
    void whatCannotBeRepairedClosesTheHubAndIsLeftAlone(Rig rig) throws IOException {
        Victim overwritten = Victim.start(rig);
        Victim displaced = Victim.start(rig);
        Victim homeless = Victim.start(rig);
        Victim succeeded = Victim.start(rig);
        Victim successor = Victim.start(rig);

        replace(overwritten.directory.resolve("pub.sock"), "precious");
        rig.closeLater(listenOver(displaced.directory.resolve("pull.sock")));
        Files.move(homeless.directory.getParent(), rig.directory().resolve("gone"));
        for (String name : List.of("hub.lock", "hub.pid", "pull.sock", "pub.sock")) {
            Files.move(
                    Files.createLink(succeeded.directory.resolve("link"), successor.directory.resolve(name)),
                    succeeded.directory.resolve(name),
                    StandardCopyOption.ATOMIC_MOVE);
        }

        overwritten.assertFails("pub.sock\" is in the way");
        assertThat(overwritten.directory.resolve("pub.sock")).hasContent("precious");
        displaced.assertFails("another hub");
        assertThat(displaced.directory.toFile().list()).containsExactlyInAnyOrder("pull.sock", "hub.lock");
        homeless.assertFails("does not exist");
        succeeded.assertFails("another hub");
        assertThat(succeeded.hasAllFiles()).isTrue();
        assertThat(rig.connect(succeeded.address(), rig.clientOptions())
                        .status()
                        .addresses())
                .containsExactly(successor.address());
    }

    @Test
    void aSecondHubCannotUseTheMomentWithoutALockFile(Rig rig) throws IOException {
        Victim first = Victim.start(rig);

        Files.delete(first.directory.resolve("hub.lock"));

        assertThat(Expect.failure(Reason.CANNOT_BIND, () -> Hub.bind(first.address())))
                .hasMessageContaining("another hub");
        Await.result(rig.connect(first.address(), rig.clientOptions()).publishWithReceipt("a", Payloads.numbered(0)));
        assertThat(first.hub.status().traffic().events()).isEqualTo(1);
    }

    @Test
    void touchedFilesStayTheHubsOwnAndAForeignPidFileStopsNothing(Rig rig) throws Exception {
        Victim victim = Victim.start(rig);
        Path pull = victim.directory.resolve("pull.sock");
        assertThat(new ProcessBuilder("touch", "-t", "200101010000", pull.toString())
                        .start()
                        .waitFor())
                .isZero();
        FileTime touched = Files.getLastModifiedTime(pull);

        replace(victim.directory.resolve("hub.pid"), "precious");
        Files.delete(victim.directory.resolve("pub.sock"));
        Await.until("the hub has looked", victim::hasAllFiles);

        assertThat(Files.getLastModifiedTime(pull)).isEqualTo(touched);
        victim.hub.close();
        assertThat(victim.failure).isNotDone();
        assertThat(victim.directory.toFile().list()).containsExactlyInAnyOrder("hub.lock", "hub.pid");
        assertThat(victim.directory.resolve("hub.pid")).hasContent("precious");
    }

    @Test
    void everyFileHasTheBitThatSystemdsCleanUpSpares(Rig rig) throws IOException {
        Victim victim = Victim.start(rig);

        for (String name : FILES) {
            assertThat((Integer) Files.getAttribute(victim.directory.resolve(name), "unix:mode") & STICKY)
                    .as(name)
                    .isEqualTo(STICKY);
        }
    }

    private static void replace(Path file, String text) throws IOException {
        Files.move(Files.writeString(file.resolveSibling("draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static ServerSocketChannel listenOver(Path socket) throws IOException {
        Path draft = socket.resolveSibling("draft");
        var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(draft));
        Files.move(draft, socket, StandardCopyOption.ATOMIC_MOVE);
        return listener;
    }

    private interface Harm {
        void to(Path directory) throws IOException;
    }

    private record Victim(Path directory, Hub hub, CompletableFuture<SluiceException> failure) {
        static Victim start(Rig rig, String... settings) throws IOException {
            Path directory =
                    Files.createDirectory(rig.directory().resolve("run")).resolve("bus");
            var failure = new CompletableFuture<SluiceException>();
            Hub hub = rig.bind("unix:" + directory, rig.hubOptions(settings).withListener((state, cause) -> {
                if (cause != null) {
                    failure.complete(cause);
                }
            }));
            return new Victim(directory, hub, failure);
        }

        String address() {
            return "unix:" + directory;
        }

        boolean hasAllFiles() {
            return FILES.stream().allMatch(name -> Files.exists(directory.resolve(name)));
        }

        void assertFails(String why) {
            assertThat(Await.result(failure).reason()).isEqualTo(Reason.FAILED);
            assertThat(Await.result(failure)).hasMessageContainingAll("lost its address", why);
        }
    }
}
