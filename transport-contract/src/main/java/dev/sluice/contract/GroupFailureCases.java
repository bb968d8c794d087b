package dev.sluice.contract;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.awaitDone;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static dev.sluice.contract.GroupFixtures.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a group does when a member throws, is stuck or leaves. */
interface GroupFailureCases {
    @Test
    default void anEventThatAlwaysFailsBecomesADeadLetterAndTheRestGoOn(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox deadLetters = bus.inbox("$sluice/dead/workers/*");
        Inbox everything = bus.inbox(SubscribeOptions.of("*", "?sluice/*"));
        var member = new Recorder(event -> {
            if (event.tag().equals("job/bad")) {
                throw new IllegalStateException("no such\nhost");
            }
        });
        rig.bus().join(WORKERS, SubscribeOptions.of("*"), member);

        bus.publish("job/bad", Payloads.numbered(-1), Map.of("trace", "4bf9"));
        Event dead = Await.event(deadLetters);
        publishJobs(bus, 0, 3);

        assertThat(dead.tag()).isEqualTo("$sluice/dead/workers/job/bad");
        assertThat(dead.payload()).isEqualTo(Payloads.numbered(-1));
        assertThat(dead.headers()).containsEntry("trace", "4bf9");
        assertThat(dead.headers().get("sluice-error")).contains("IllegalStateException: no such", "host");
        assertThat(member.awaitEvents(8)).extracting(Event::attempt).containsExactly(1, 2, 3, 4, 5, 1, 1, 1);
        assertThat(numbers(member)).endsWith(0L, 1L, 2L);
        assertThat(List.of(
                        Await.event(everything).tag(), Await.event(everything).tag()))
                .containsExactly("job/bad", "job/0");
    }

    @Test
    default void noClientCanPublishADeadLetter(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();

        assertThat(Expect.failure(
                        Reason.DENIED,
                        () -> Await.result(bus.publishWithReceipt("$sluice/dead/workers/a", Payloads.numbered(0)))))
                .hasMessageContaining("reserved");
    }

    @Test
    default void aDeadLetterThatFailsMakesNoOther(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Inbox deadLetters = bus.inbox("$sluice/dead/*");
        var member = new Recorder(event -> {
            throw new IllegalStateException("always");
        });
        bus.join(WORKERS, SubscribeOptions.of("job/*", "$sluice/dead/*"), member);

        for (int job = 0; job < 2; job++) {
            publishJobs(bus, job, job + 1);
            member.awaitEvents(2 * Membership.MAX_ATTEMPTS * (job + 1));
            awaitDone(bus);

            assertThat(Await.event(deadLetters).tag()).isEqualTo("$sluice/dead/workers/job/" + job);
        }
    }

    @Test
    default void whatAStuckMemberHasGoesToOthers(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        Membership terms = WORKERS.withMaxInFlight(4);
        rig.bus().join(terms.withAckTimeout(Duration.ofMillis(300)), JOBS, event -> gate.pass());
        publishJobs(bus, 0, 20);
        gate.awaitArrival();

        var other = new Recorder();
        rig.bus().join(terms, JOBS, other);

        assertThat(other.awaitEvents(20))
                .filteredOn(event -> event.attempt() > 1)
                .extracting(Payloads::numberOf)
                .contains(0L)
                .isSubsetOf(range(0, 4));
        assertThat(numbers(other)).containsExactlyInAnyOrderElementsOf(range(0, 20));
    }

    @Test
    default void aMemberThatLeavesFinishesItsEventAndGivesTheRestBack(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        var leaver = new Recorder(event -> gate.pass());
        Subscription membership = rig.bus().join(WORKERS, JOBS, leaver);
        publishJobs(bus, 0, 10);
        gate.awaitArrival();

        membership.close();
        var other = new Recorder();
        rig.bus().join(WORKERS, JOBS, other);
        other.awaitEvents(9);
        gate.open();
        awaitDone(bus);

        assertThat(numbers(leaver)).containsExactly(0L);
        assertThat(numbers(other)).containsExactlyInAnyOrderElementsOf(range(1, 10));
    }

    @Test
    default void strictOrderTriesAFailedEventAgainBeforeAnyLaterOne(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var both = new Recorder(event -> {
            if (Payloads.numberOf(event) == 2 && event.attempt() < 3) {
                throw new IllegalStateException("not yet");
            }
        });
        rig.bus().join(WORKERS.ordered(), JOBS, both);
        rig.bus().join(WORKERS.ordered(), JOBS, both);

        publishJobs(bus, 0, 5);

        both.awaitEvents(7);
        assertThat(numbers(both)).containsExactly(0L, 1L, 2L, 2L, 2L, 3L, 4L);
    }
}
