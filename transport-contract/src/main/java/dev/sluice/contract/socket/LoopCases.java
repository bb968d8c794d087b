package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jdi.ThreadReference;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Which thread does what, and that none does anything while there is nothing to do. */
interface LoopCases extends SocketTransport {
    /** Stops each of the four loops in turn: its own direction must stand still, and the other must go on. */
    @Test
    default void eventsArriveOnTheReaderLoopAloneAndLeaveOnTheWriterLoopAlone(Rig rig) throws Exception {
        Debugger node = Debugger.launch(rig, NodeProgram.class, Child.hubAddress(rig), Child.clientAddress(rig));
        node.child().expect(HubProgram.BOUND);
        Bus bus = rig.bus("window=256KiB");
        checkTheClientsLoops(node, bus);
        checkTheHubsLoops(node, bus);
    }

    private static void checkTheClientsLoops(Debugger node, Bus bus) throws IOException {
        Inbox out = bus.inbox("out");
        Payload payload = Payloads.sized(0, NodeProgram.EVENT_SIZE);
        // The child's connections are both up before any loop stops.
        ask(node, "publish", "queued");
        Await.event(out);

        ThreadReference writer = node.freeze("sluice-client-writer-");
        ask(node, "publish", "queued");
        bus.publish("in", payload);
        ask(node, "take", "in");
        assertThat(out.poll(Duration.ofMillis(50))).isNull();
        writer.resume();
        Await.event(out);

        ThreadReference reader = node.freeze("sluice-client-reader-");
        bus.publish("in", payload);
        bus.flush();
        ask(node, "publish", "queued");
        Await.event(out);
        ask(node, "peek", "nothing");
        reader.resume();
        ask(node, "take", "in");
    }

    private static void checkTheHubsLoops(Debugger node, Bus bus) {
        int moreThanAWindow = 4;
        Inbox inbox = bus.inbox("through");
        Payload payload = Payloads.sized(0, NodeProgram.EVENT_SIZE);

        ThreadReference writer = node.freeze("sluice-hub-writer-");
        for (int i = 0; i < moreThanAWindow; i++) {
            bus.publish("through", payload);
        }
        bus.flush();
        assertThat(inbox.poll(Duration.ofMillis(50))).isNull();

        ThreadReference reader = node.freeze("sluice-hub-reader-");
        writer.resume();
        bus.publish("through", payload);
        for (int i = 0; i < moreThanAWindow; i++) {
            assertThat(Await.event(inbox).payload()).isEqualTo(payload);
        }
        Expect.failure(Reason.TIMEOUT, () -> bus.flush(Duration.ofMillis(50)));
        reader.resume();
        assertThat(Await.event(inbox).payload()).isEqualTo(payload);
    }

    private static void ask(Debugger node, String command, String answer) throws IOException {
        node.child().tell(command);
        node.child().expect(answer);
    }

    @Test
    default void noUserCodeRunsOnALoop(Rig rig) {
        Map<String, String> threads = new ConcurrentHashMap<>();
        Consumer<String> note = what -> threads.put(what, Thread.currentThread().getName());
        // With no hub yet, every continuation is attached before its future completes.
        Bus bus = rig.connect(
                rig.address(),
                rig.clientOptions("lazy=true").withListener((state, cause) -> note.accept("bus " + state)));
        var subscribed = bus.subscribeAsync(SubscribeOptions.of("*").fromStart(), event -> note.accept("handler"))
                .thenRun(() -> note.accept("subscribed"));
        var accepted = bus.publishWithReceipt("a", Payloads.numbered(0)).thenRun(() -> note.accept("accepted"));
        var refused = bus.publishWithReceipt("a", Payloads.sized(1, 70_000))
                .whenComplete((nothing, failure) -> note.accept("refused"));

        Hub hub = rig.bind(
                rig.address(),
                rig.hubOptions("maxEventSize=64KiB").withListener((state, cause) -> note.accept("hub " + state)));
        // Not Future.get, whose caller may run continuations itself.
        Await.until("the futures complete", () -> subscribed.isDone() && accepted.isDone() && refused.isDone());
        Await.until("the handler runs", () -> threads.containsKey("handler"));
        hub.close();
        Await.until("the cut is reported", () -> threads.containsKey("bus DISCONNECTED"));
        bus.close();
        Await.until(
                "both closes are reported",
                () -> threads.containsKey("bus CLOSED") && threads.containsKey("hub CLOSED"));

        assertThat(threads).containsKeys("subscribed", "accepted", "refused", "bus CONNECTED");
        assertThat(threads)
                .allSatisfy((what, thread) -> assertThat(thread).as(what).startsWith("sluice-worker-"));
    }

    @Test
    default void anIdleOrStalledBusLeavesTheProcessorAlone(Rig rig) {
        Hub hub = rig.hub("logSize=1MiB");
        Bus idle = rig.bus();
        idle.subscribe("quiet", event -> {});
        idle.publish("quiet", Payloads.numbered(0));
        rig.bus("hold=1h").inbox("flood");
        Bus blocked = rig.bus("queueSize=256KiB", "closeTimeout=0");
        Payload payload = Payloads.sized(0, 50_000);
        Await.until(
                "the hub pauses and the queue fills",
                () -> !blocked.tryPublish("flood", payload)
                        && hub.status().traffic().paused());
        Bus gone = rig.bus("queueSize=256KiB", "closeTimeout=0");
        Await.until("a second queue fills", () -> !gone.tryPublish("flood", payload));
        assertThatThrownBy(gone::close).hasMessageContaining("unconfirmed");
        rig.connect(rig.freshAddress(), rig.clientOptions("lazy=true"));

        // A busy machine can only lower these figures, and a loop that spins or polls never gets below the bound.
        Await.until(
                "Sluice's threads use under 2% of a core for a while",
                () -> {
                    long start = System.nanoTime();
                    long before = cpuNanos();
                    LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                    long elapsed = System.nanoTime() - start;
                    return elapsed > Duration.ofMillis(100).toNanos() && cpuNanos() - before < elapsed / 50;
                });
        assertThat(hub.status().traffic().paused()).isTrue();
    }

    private static long cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long nanos = 0;
        for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
            if (thread != null && thread.getThreadName().startsWith("sluice-")) {
                nanos += Math.max(0, threads.getThreadCpuTime(thread.getThreadId()));
            }
        }
        assertThat(nanos).isPositive();
        return nanos;
    }
}
