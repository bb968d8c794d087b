package dev.sluice.unix;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.awaitDone;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static dev.sluice.contract.GroupFixtures.range;
import static dev.sluice.contract.GroupFixtures.workers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Membership;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members whose handlers run on a reader loop, or wait to publish. */
class GroupThreadsTest implements UnixUnderTest {
    @Test
    void aDirectMemberAcknowledgesAndFailsOnItsReader(Rig rig) {
        rig.hub("loops=1");
        Bus bus = rig.bus("dispatch=direct");
        var member = new Recorder(event -> {
            assertThat(Thread.currentThread().getName()).startsWith("sluice-direct-reader-");
            assertThat(event.attempt()).isEqualTo(Payloads.numberOf(event) == 7 ? 2 : 1);
        });
        bus.join(WORKERS, JOBS, member);

        publishJobs(bus, 0, 500);
        awaitDone(bus);

        assertThat(numbers(member)).hasSize(501).containsAll(range(0, 500));
        assertThat(workers(bus).redeliveries()).isEqualTo(1);
    }

    @Test
    void aCallThatADirectHandlerMayNotWaitForChangesNoGroup(Rig rig) {
        rig.hub();
        Bus direct = rig.bus("dispatch=direct");
        Bus other = rig.bus();
        Bus hubless = rig.connect(rig.freshAddress(), rig.clientOptions("lazy=true"));
        other.join(WORKERS, JOBS, event -> {});
        var calls = new FutureTask<>(() -> {
            for (Bus bus : new Bus[] {direct, other}) {
                Expect.failure(Reason.WOULD_BLOCK, () -> bus.join(Membership.of("new"), JOBS, event -> {}));
                Expect.failure(Reason.WOULD_BLOCK, () -> bus.deleteGroup("workers"));
            }
            Expect.failure(Reason.WOULD_BLOCK, hubless.joinAsync(WORKERS, JOBS, event -> {})::join);
            return direct.joinAsync(Membership.of("later"), JOBS, event -> {});
        });
        direct.subscribe("run", event -> calls.run());

        direct.publish("run", Payloads.numbered(0));
        Await.result(Await.result(calls));

        assertThat(other.status().groups()).map(Status.Group::name).containsExactly("workers", "later");
    }

    @ParameterizedTest(name = "store: {0}")
    @ValueSource(booleans = {false, true})
    void membersAnswerAllOfAFloodThatIsManyTimesTheLog(boolean stored, Rig rig) {
        if (stored) {
            rig.hub("logSize=1MiB", "storeSize=2MiB", "store=" + rig.directory());
        } else {
            rig.hub("logSize=1MiB");
        }
        Bus bus = rig.bus();
        var answers = new Recorder();
        bus.subscribe(SubscribeOptions.of("done").withHold(Duration.ofHours(1)), answers);
        for (int i = 0; i < 2; i++) {
            Bus worker = rig.bus("queueSize=64KiB");
            worker.join(WORKERS, JOBS, event -> worker.publish("done", event.payload()));
        }

        IntStream.range(0, 3000).forEach(i -> bus.publish("job/1", Payloads.sized(i, 4096)));

        answers.awaitEvents(3000);
        assertThat(numbers(answers).stream().sorted()).isEqualTo(range(0, 3000));
        assertThat(bus.status().traffic().expiredHolds()).isZero();
    }
}
