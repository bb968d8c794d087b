package dev.sluice.contract;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.awaitDone;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static dev.sluice.contract.GroupFixtures.range;
import static dev.sluice.contract.GroupFixtures.workers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A group's members share its events, and the group keeps its position. */
interface GroupSharingCases {
    @Test
    default void eachEventGoesToOneMemberOfEachGroup(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Recorder[] members = {new Recorder(), new Recorder(), new Recorder()};
        Stream.of(members).forEach(member -> rig.bus().join(WORKERS, JOBS, member));
        var auditor = new Recorder();
        bus.join(Membership.of("audit"), JOBS, auditor);

        bus.publish("other", Payloads.numbered(-1));
        publishJobs(bus, 0, 600);
        awaitDone(bus);

        assertThat(bus.supports(Capability.GROUPS)).isTrue();
        assertThat(numbers(members)).containsExactlyInAnyOrderElementsOf(range(0, 600));
        assertThat(auditor.awaitEvents(600)).extracting(Event::attempt).containsOnly(1);
    }

    @Test
    default void aSlowMemberGetsNoMoreThanItMayHaveInFlight(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        var slow = new Recorder(event -> gate.pass());
        var fast = new Recorder();
        rig.bus().join(WORKERS.withMaxInFlight(4), JOBS, slow);
        publishJobs(bus, 0, 100);
        gate.awaitArrival();

        rig.bus().join(WORKERS, JOBS, fast);
        fast.awaitEvents(96);
        gate.open();
        awaitDone(bus);

        assertThat(slow.events()).hasSizeBetween(1, 4);
        assertThat(numbers(slow, fast)).containsExactlyInAnyOrderElementsOf(range(0, 100));
    }

    @Test
    default void thePositionStaysWhileThereIsNoMember(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        publishJobs(bus, 0, 5);
        var first = new Recorder();
        try (Bus member = rig.bus()) {
            member.join(WORKERS, JOBS, first);
            publishJobs(bus, 5, 10);
            first.awaitEvents(5);
        }
        publishJobs(bus, 10, 20);
        Await.until("the backlog shows", () -> workers(bus).backlog() == 10);

        var second = new Recorder();
        Await.result(bus.joinAsync(WORKERS, JOBS.fromStart(), second));
        awaitDone(bus);

        assertThat(numbers(first, second)).isEqualTo(range(5, 20));
    }

    @Test
    default void aNewGroupStartsWhereItsFirstMemberSays(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        publishJobs(bus, 0, 10);
        var all = new Recorder();
        var later = new Recorder();

        bus.join(WORKERS, JOBS.fromStart(), all);
        bus.join(Membership.of("later"), JOBS.after(all.awaitEvents(10).get(6).cursor()), later);

        later.awaitEvents(3);
        assertThat(numbers(all)).isEqualTo(range(0, 10));
        assertThat(numbers(later)).isEqualTo(range(7, 10));
    }

    @Test
    default void eventsOfAnySizeArriveWholeWithTheirHeaders(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var got = new Recorder();
        bus.join(WORKERS, JOBS, got);
        List<Payload> sent = IntStream.of(19, 16_300, 16_384, 70_000, 900_000, 20)
                .mapToObj(size -> Payloads.sized(size, size))
                .toList();

        sent.forEach(payload -> bus.publish("job/1", payload, Map.of("trace", "4bf9")));

        assertThat(got.awaitEvents(sent.size())).extracting(Event::payload).isEqualTo(sent);
        assertThat(got.events()).extracting(Event::headers).containsOnly(Map.of("trace", "4bf9"));
    }

    @Test
    default void aMemberOnOtherTermsIsRefused(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        bus.join(WORKERS, SubscribeOptions.of("a", "b"), event -> {});

        assertThat(Expect.failure(Reason.DENIED, () -> bus.join(WORKERS, SubscribeOptions.of("a"), event -> {})))
                .hasMessageContainingAll("workers", "patterns");
        assertThat(Expect.failure(
                        Reason.DENIED, () -> bus.join(WORKERS.ordered(), SubscribeOptions.of("a", "b"), event -> {})))
                .hasMessageContaining("order");
        bus.join(WORKERS, SubscribeOptions.of("b", "a"), event -> {});
    }

    @Test
    default void deletingAGroupEndsItsMembersAndForgetsItsPosition(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var member = new Recorder();
        rig.bus().join(WORKERS, JOBS, member);

        assertThat(bus.deleteGroup("workers")).isTrue();

        assertThat(member.awaitFailure().reason()).isEqualTo(Reason.CLOSED);
        assertThat(bus.deleteGroup("workers")).isFalse();
        assertThat(bus.status().groups()).isEmpty();
        publishJobs(bus, 0, 1);
        var successor = new Recorder();
        bus.join(WORKERS, SubscribeOptions.of("*"), successor);
        publishJobs(bus, 1, 2);
        successor.awaitEvents(1);
        assertThat(numbers(successor)).containsExactly(1L);
    }

    @Test
    default void aGroupThatTheLogOverranGivesAMemberTheGap(Rig rig) {
        rig.hub("logSize=256KiB", "maxEventSize=64KiB");
        Bus bus = rig.bus();
        bus.join(WORKERS, JOBS.withHold(Duration.ZERO), event -> {}).close();
        Await.until("the member has left", () -> workers(bus).members().isEmpty());
        IntStream.range(0, 100).forEach(i -> bus.publish("job/1", Payloads.sized(i, 10_000)));
        bus.flush();

        var member = new Recorder();
        bus.join(WORKERS, JOBS, member);
        Await.until("the last event arrives", () -> numbers(member).contains(99L));

        int lost = 100 - member.events().size();
        assertThat(member.deliveries().get(0)).isInstanceOf(Gap.class);
        assertThat(member.gaps()).singleElement().matches(gap -> gap.lost().orElse(lost) == lost);
        assertThat(numbers(member)).isEqualTo(range(lost, 100));
    }
}
