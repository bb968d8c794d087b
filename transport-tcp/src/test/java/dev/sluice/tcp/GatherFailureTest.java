package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.CLOSED;
import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.SluiceException.Reason.INTERRUPTED;
import static dev.sluice.SluiceException.Reason.TIMEOUT;
import static dev.sluice.SluiceException.Reason.TOO_LARGE;
import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Gather;
import dev.sluice.Hub;
import dev.sluice.Payload;
import dev.sluice.Rule;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What a gather says when something other than an agent is at fault. */
class GatherFailureTest implements OverTls {
    private static final Gather GATHER = Gather.from("ret/{name}", List.of("web1", "web2"));
    private static final Payload JOB = numbered(42);
    private static final Duration NEVER = Duration.ofDays(1);
    private static final Duration BRIEF = Duration.ofSeconds(1);

    @Test
    void aRefusedJobOrSubscriptionFailsAtOnce(Rig rig) {
        hubWith(rig, Rule.subscribe("cert:web1", "*"), Rule.publish("cert:web2", "*"));
        Bus master = agent(rig, "master");

        Expect.failure(DENIED, () -> GATHER.run(agent(rig, "web1"), "run", JOB, NEVER));
        Expect.failure(DENIED, () -> GATHER.run(agent(rig, "web2"), "run", JOB, NEVER));
        Expect.failure(TOO_LARGE, () -> GATHER.run(master, "run", Payloads.sized(0, 2 << 20), NEVER));
    }

    @Test
    void theDeadlineCoversSubscribing(Rig rig) {
        Bus early = rig.bus("lazy=true", "connectTimeout=1d");
        assertThat(Expect.failure(TIMEOUT, () -> GATHER.run(early, "run", JOB, Duration.ofMillis(50))))
                .hasMessageContaining("not published");
    }

    @Test
    void theDeadlineCoversWaitingForRoom(Rig rig) {
        Hub hub = rig.hub("logSize=256KiB", "maxEventSize=16KiB");
        rig.bus().inbox(SubscribeOptions.of("flood").withHold(NEVER));
        Bus master = rig.bus("publishTimeout=1d", "queueSize=64KiB", "closeTimeout=10ms");
        master.status();
        Payload large = Payloads.sized(0, 16_000);
        Await.until(
                "the queue is full",
                () -> !master.tryPublish("flood", large)
                        && hub.status().traffic().paused());

        assertThat(Expect.failure(TIMEOUT, () -> GATHER.run(master, "run", large, BRIEF)))
                .hasMessageContaining("the job");
        Await.until("its thread ends", () -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("sluice-gather")));
    }

    @Test
    void repliesThatTheLogDroppedAreReportedAsLost(Rig rig) {
        rig.hub("logSize=256KiB", "maxEventSize=16KiB", "clientAuth=none");
        Bus agents = rig.bus();
        agents.subscribe("run", job -> agents.publish("ret/web1", JOB));
        Gate gate = rig.gate();
        Future<Gather.Result> gathering =
                rig.call(() -> GATHER.stream(rig.bus("hold=0"), "run", JOB, PATIENCE, (name, reply) -> passing(gate)));

        gate.awaitArrival();
        for (int i = 0; i < 64; i++) {
            agents.publish("ret/web1", Payloads.sized(i, 16_000));
        }
        agents.publish("ret/web2", JOB);
        agents.flush();
        gate.open();

        Gather.Result result = Await.result(gathering);
        assertThat(result.lostEvents()).isTrue();
        assertThat(result.gaps()).allMatch(gap -> gap.lost().orElse(0) > 0);
    }

    @Test
    void aReplyStillUnreadAtTheDeadlineIsNotTakenForSilence(Rig rig) {
        rig.hub("clientAuth=none");
        Bus bus = rig.bus();
        bus.subscribe("run", job -> List.of("ret/web1", "ret/web2").forEach(tag -> bus.publish(tag, JOB)));

        Gather.Result result = GATHER.stream(bus, "run", JOB, BRIEF, (name, reply) -> {
            long start = System.nanoTime();
            Await.until("the deadline has passed", () -> System.nanoTime() - start > BRIEF.toNanos());
        });

        assertThat(result.missing()).containsExactly("web2");
        assertThat(result.gaps()).extracting(Gap::cause).containsExactly(Gap.Cause.OVERRUN);
    }

    @Test
    void aHubThatIsGoneAtTheDeadlineIsNotTakenForSilence(Rig rig) {
        Hub hub = rig.hub();
        Bus web1 = agent(rig, "web1");
        web1.subscribe("run", job -> web1.publish("ret/web1", JOB));

        Gather.Result result =
                GATHER.stream(rig.bus(), "run", JOB, BRIEF.multipliedBy(2), (name, reply) -> hub.close());

        assertThat(result.missing()).containsExactly("web2");
        assertThat(result.gaps()).extracting(Gap::cause).containsExactly(Gap.Cause.DISCONNECTED);
    }

    @Test
    void closingTheBusOrInterruptingEndsIt(Rig rig) {
        rig.hub();
        Bus agent = rig.bus();
        Bus master = rig.bus();
        Thread caller = Thread.currentThread();
        agent.subscribe("interrupt", job -> caller.interrupt());
        agent.subscribe("close", job -> master.close());

        Expect.failure(INTERRUPTED, () -> GATHER.run(master, "interrupt", JOB, NEVER));
        assertThat(Thread.interrupted()).isTrue();
        Expect.failure(CLOSED, () -> GATHER.run(master, "close", JOB, NEVER));
    }

    private static void passing(Gate gate) {
        try {
            gate.pass();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
