package dev.sluice.unix.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.socket.Child;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The hub runs in namespaces of its own, where anyone may mount a small tmpfs that nobody else sees. */
@EnabledOnOs(OS.LINUX)
class FullDiskTest extends WithStore {
    private static final String UNSHARE = "unshare --user --map-root-user --mount";
    private static final String MOUNT = "mount -t tmpfs -o size=2m tmpfs \"$0\"";

    @Test
    void aFullDiskStopsPublishersByNameLosesNothingAndHeals() throws Exception {
        Path disk = rig.directory();
        store = disk.resolve("store");
        Process probe = new ProcessBuilder("sh", "-c", UNSHARE + " " + MOUNT, disk.toString()).start();
        assumeTrue(probe.waitFor() == 0, "this user cannot make a mount namespace");
        var command = new ArrayList<>(List.of(UNSHARE.split(" ")));
        command.addAll(List.of("sh", "-c", MOUNT + " && exec \"$@\"", disk.toString()));
        command.addAll(Child.java(List.of(), HubProgram.class, hubAddress()));
        Child hub = listening(command);
        Path ballast = Path.of("/proc/" + hub.pid() + "/root" + disk, "ballast");
        Files.write(ballast, new byte[3 << 19]);
        Bus bus = rig.bus();
        Inbox live = bus.inbox(JOBS);
        var problems = new CopyOnWriteArrayList<SluiceException>();
        Bus publisher =
                rig.connect(rig.address(), rig.clientOptions().withListener((state, cause) -> Optional.ofNullable(cause)
                        .ifPresent(problems::add)));

        int sent = 0;
        CompletableFuture<Void> waiting;
        do {
            CompletableFuture<Void> receipt = publisher.publishWithReceipt(TAG, Payloads.sized(sent++, EVENT_SIZE));
            Await.until("an outcome or an error", () -> receipt.isDone() || !problems.isEmpty());
            waiting = receipt;
        } while (problems.isEmpty());

        assertThat(waiting).isNotDone();
        assertThat(problems.get(0).reason()).isEqualTo(SluiceException.Reason.LIMIT);
        assertThat(problems.get(0)).hasMessageContaining("No space left on device");
        assertThatThrownBy(() -> publisher.flush(Duration.ofMillis(1))).hasMessageContaining("if the disk is full");
        assertThat(rig.bus().status().store().orElseThrow().full()).isTrue();
        assertThat(sent).isBetween(300, 512);
        expect(bus.inbox(JOBS.fromStart()), 0, sent - 1);

        Files.delete(ballast);
        Await.result(waiting);
        publish(publisher, sent, sent + 100);
        assertThat(bus.status().store().orElseThrow().full()).isFalse();
        expect(live, 0, sent + 100);
        expect(bus.inbox(JOBS.fromStart()), 0, sent + 100);
    }
}
