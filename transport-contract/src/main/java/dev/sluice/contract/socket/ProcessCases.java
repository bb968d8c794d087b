package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Processes come and go, and leave nothing behind. */
interface ProcessCases extends SocketTransport {
    @Test
    default void separateProcessesExchangeEvents(Rig rig) {
        rig.hub();
        Child echo = Child.start(rig, EchoProgram.class, Child.clientAddress(rig, "name=echo"));
        echo.expect(EchoProgram.LIVE);
        Bus bus = rig.bus();
        Inbox answers = bus.inbox("pong");

        for (int size : new int[] {20, 29_000, 350_000, 1_048_576}) {
            bus.publish("ping", Payloads.sized(0, size));
            var answer = Await.event(answers);
            assertThat(answer.payload()).isEqualTo(Payloads.sized(0, size));
            assertThat(answer.sender().claimedName()).isEqualTo("echo");
        }
    }

    @Test
    default void aConsumerExitsAndResumesExactlyAtItsStoredCursor(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        String file = rig.directory().resolve("cursor").toString();

        publishWork(bus, 0, 30);
        List<String> first = Child.start(rig, ConsumerProgram.class, Child.clientAddress(rig), file, "17")
                .awaitExit(0);
        publishWork(bus, 30, 50);
        List<String> second = Child.start(rig, ConsumerProgram.class, Child.clientAddress(rig), file, "33")
                .awaitExit(0);

        assertThat(first)
                .isEqualTo(IntStream.range(0, 17).mapToObj(Integer::toString).toList());
        assertThat(second)
                .isEqualTo(IntStream.range(17, 50).mapToObj(Integer::toString).toList());
    }

    private static void publishWork(Bus bus, int from, int to) {
        for (int number = from; number < to; number++) {
            bus.publish("work", Payloads.numbered(number));
            bus.publish("noise", Payloads.numbered(number));
        }
        bus.flush();
    }

    @Test
    default void aJobThatLeavesADaemonBehindDeliversItsResultAndIsSeenToLeave(Rig rig) {
        Hub hub = rig.hub();
        Inbox results = rig.bus().inbox("result");

        Child job = Child.start(rig, JobProgram.class, Child.clientAddress(rig, "name=job"));
        ProcessHandle daemon = ProcessHandle.of(Long.parseLong(job.line())).orElseThrow();
        rig.<AutoCloseable>closeLater(daemon::destroyForcibly);
        job.awaitExit(0);

        assertThat(Await.event(results).payload()).isEqualTo(Payloads.sized(0, JobProgram.RESULT_SIZE));
        Await.until("the hub sees the job leave", () -> hub.status().clients().stream()
                .filter(client -> client.sender().claimedName().equals("job"))
                .allMatch(client -> client.connections().isEmpty()));
        assertThat(hub.status().disconnects()).anyMatch(left -> left.client().contains("job"));
        assertThat(daemon.isAlive()).isTrue();
    }

    @Test
    default void childrenStartedUnderLoadInheritNoSocketAndNoLock(Rig rig) {
        List<String> listDescriptors = List.of("sh", "-c", "echo /dev/fd/*; read -r never");
        String withoutABus = Child.start(rig, listDescriptors).line();
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        Inbox inbox = bus.inbox("load");
        var enough = new AtomicBoolean();
        Payload payload = Payloads.sized(0, 100_000);
        Future<?> load = rig.run(() -> {
            do {
                IntStream.range(0, 8).forEach(i -> bus.publish("load", payload));
                IntStream.range(0, 8)
                        .forEach(i -> assertThat(Await.event(inbox).payload()).isEqualTo(payload));
            } while (!enough.get());
        });
        Await.until("the load runs", () -> hub.status().traffic().events() > 0);

        for (int child = 0; child < 10; child++) {
            Child.start(rig, listDescriptors).expect(withoutABus);
        }

        enough.set(true);
        Await.result(load);
        bus.close();
        hub.close();
        assertThat(rig.hub().addresses())
                .as("a successor, while the children live")
                .isEqualTo(hub.addresses());
    }

    @Test
    default void aShutdownHookPublishesClosesAndLearnsWhatWasUnconfirmed(Rig rig) throws IOException {
        String nowhere = Child.clientAddress(rig).replace(rig.address(), rig.freshAddress());
        Child child =
                Child.start(rig, HookProgram.class, Child.hubAddress(rig), Child.clientAddress(rig), nowhere, "777");
        child.expect(HubProgram.BOUND);
        var received = new Recorder();
        rig.bus().subscribe("last", received);

        child.signal("TERM");

        child.expect(HookProgram.CLOSED);
        assertThat(child.line()).contains("777");
        assertThat(child.awaitExit(128 + 15)).isEmpty();
        Expect.inOrder(received.awaitEvents(777), 777);
    }

    @Test
    default void closingLeavesNoThreadDescriptorPropertyOrOutput(Rig rig) {
        Child guest = Child.start(rig, GuestProgram.class, Child.hubAddress(rig), Child.clientAddress(rig));

        assertThat(guest.awaitExit(0)).isEmpty();
    }
}
