package dev.sluice.unix.store;

import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.awaitDone;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static dev.sluice.contract.GroupFixtures.range;
import static dev.sluice.contract.GroupFixtures.workers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.contract.Await;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.socket.Child;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Groups whose members and hubs are real processes, which are killed. */
class GroupProcessTest extends WithStore {
    @Test
    void whenAMemberIsKilledOnlyWhatItHadInFlightIsRepeated() {
        rig.hub();
        Bus bus = rig.bus();
        Child victim = startMemberThatHangsInJob20(bus);
        Recorder[] others = {new Recorder(), new Recorder()};
        Stream.of(others).forEach(member -> rig.bus().join(WORKERS, GroupFixtures.JOBS, member));
        Await.until("only the victim's events are left", () -> workers(bus).backlog() == 8);

        victim.close();
        awaitDone(bus);

        assertThat(numbers(others)).containsExactlyInAnyOrderElementsOf(range(20, 500));
        assertThat(Stream.of(others).flatMap(member -> member.events().stream()))
                .allMatch(event -> event.attempt() == (Payloads.numberOf(event) < 28 ? 2 : 1));
        assertThat(workers(bus).redeliveries()).isEqualTo(8);
    }

    @Test
    void withAStoreAGroupResumesAfterItsMemberAndTheHubWereKilled() {
        Child hub = hubProcess();
        Bus bus = rig.bus();
        Child member = startMemberThatHangsInJob20(bus);
        // These push the backlog out of the hub's memory. Once they are accepted, so is all that the group knew before.
        publish(bus, 0, EVENTS_PER_MIB);

        hub.close();
        member.close();
        hubProcess();
        Bus later = rig.bus();
        publishJobs(later, 500, 510);
        Await.until("the backlog is counted again", () -> workers(later).backlog() == 490);
        var successor = new Recorder();
        later.join(WORKERS, GroupFixtures.JOBS, successor);

        assertThat(successor.awaitEvents(490))
                .allMatch(event -> event.attempt() == (Payloads.numberOf(event) < 28 ? 2 : 1));
        assertThat(numbers(successor)).isEqualTo(range(20, 510));
    }

    @Test
    void aGroupThatRetentionOverranAcrossAKillGivesAMemberTheGap() {
        Child hub = hubProcess("storeSize=1MiB");
        try (Bus bus = rig.bus()) {
            bus.join(WORKERS, JOBS, event -> {}).close();
            publish(bus, 0, 3 * EVENTS_PER_MIB);
        }
        hub.close();
        hub("storeSize=1MiB");
        var member = new Recorder();

        rig.bus().join(WORKERS, JOBS, member);

        Await.until("the last event arrives", () -> numbers(member).contains(3L * EVENTS_PER_MIB - 1));
        assertThat(member.deliveries().get(0)).isInstanceOf(Gap.class);
        assertThat(member.gaps()).map(Gap::cause).containsOnly(Gap.Cause.OVERRUN);
        assertThat(numbers(member)).isSorted().doesNotContain(0L).hasSizeGreaterThan(EVENTS_PER_MIB / 2);
    }

    @Test
    void aDeletedGroupStaysDeletedAndAnotherStays() {
        Child hub = hubProcess();
        Bus bus = rig.bus();
        bus.join(WORKERS, JOBS, event -> {});
        bus.join(Membership.of("kept").ordered(), JOBS, event -> {});
        bus.deleteGroup("workers");

        hub.close();

        assertThat(hub().status().groups())
                .singleElement()
                .matches(group -> group.name().equals("kept") && group.ordered());
    }

    private Child startMemberThatHangsInJob20(Bus bus) {
        Child member = Child.start(rig, MemberProgram.class, rig.address(), "20");
        Await.until("the member has joined", () -> !bus.status().groups().isEmpty());
        publishJobs(bus, 0, 500);
        range(0, 21).forEach(number -> member.expect(number + " 1"));
        Await.until(
                "it has all that it may",
                () -> workers(bus).backlog() == 480
                        && workers(bus).members().get(0).inFlight() == 8);
        return member;
    }
}
