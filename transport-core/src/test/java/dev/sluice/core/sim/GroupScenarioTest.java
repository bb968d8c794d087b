package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Groups at a hub's limits, its restart and its close, in simulated time. */
class GroupScenarioTest {
    private static final Membership WORKERS = Membership.of("workers");
    private static final SubscribeOptions JOBS = SubscribeOptions.of("job/*");

    private final World world = new World(1);
    private final SimHub hub = new SimHub(world, Map.of("logSize", "256KiB"));
    private final Bus bus = new SimSession(world, hub, Map.of()).bus;
    private final List<Delivery> handled = new ArrayList<>();

    @Test
    void aReleaseHubRefusesGroupsByName() {
        Bus old = Release.clientOfOldHub(world, hub).bus;
        CompletableFuture<Subscription> early = old.joinAsync(WORKERS, JOBS, event -> {});

        world.runUntil("it is refused", early::isDone);

        String refusal = "does not support groups; upgrade the hub";
        assertThatThrownBy(early::join).hasMessageContaining(refusal);
        assertThat(old.supports(Capability.GROUPS)).isFalse();
        assertThatThrownBy(() -> old.join(WORKERS, JOBS, event -> {})).hasMessageContaining(refusal);
        assertThatThrownBy(() -> old.deleteGroup("workers")).hasMessageContaining(refusal);
    }

    @Test
    void aReleaseClientFeedsAGroupAndGetsItsDeadLettersOnlyByName() {
        Bus old = Release.client(world, hub, Map.of()).bus;
        var all = new ArrayList<Event>();
        var dead = new ArrayList<Event>();
        var live = CompletableFuture.allOf(
                old.subscribeAsync(SubscribeOptions.of("*"), all::add),
                old.subscribeAsync(SubscribeOptions.of("$sluice/dead/*"), dead::add));
        world.runUntil("it has subscribed", live::isDone);
        join(WORKERS.withBackoff(Duration.ofMillis(1)), JOBS);

        old.publish("job/0" + SimMember.POISON, Payload.wrap(new byte[10]));
        world.runUntil("the dead letter has come", () -> !dead.isEmpty());
        old.publish("job/1", Payload.wrap(new byte[10]));

        world.runUntil("both have the next event", () -> all.size() == 2 && handled.size() == 1);
        assertThat(all).map(Event::tag).containsExactly("job/0/poison", "job/1");
        assertThat(dead).map(Event::tag).containsExactly("$sluice/dead/workers/job/0/poison");
        assertThat(dead.get(0).headers()).isEmpty();
    }

    @Test
    void aPauseHoldsNoAcknowledgement() {
        var stuck = bus.inboxAsync(SubscribeOptions.of("flood").withHold(Duration.ofHours(1)));
        world.runUntil("the inbox is live", stuck::isDone);
        SimMember member = join(WORKERS.withMaxInFlight(1), JOBS);
        member.stalledUntil = Long.MAX_VALUE;
        IntStream.range(0, 20).forEach(i -> publish("job/" + i, 10));
        for (int i = 0; i < 1000; i++) {
            member.bus().tryPublish("flood", Payload.wrap(new byte[10_000]));
            world.runFor(Duration.ofMillis(5));
        }

        member.stalledUntil = 0;
        world.runFor(Duration.ofSeconds(1));

        assertThat(member.bus().tryPublish("flood", Payload.wrap(new byte[10_000])))
                .as("room in the member's own queue")
                .isFalse();
        assertThat(handled).hasSize(20);
        assertThat(group().backlog()).isZero();
    }

    @Test
    void aMemberOfAHubThatHasLostItsGroupGetsAGapAndTheNewLog() {
        join(WORKERS, JOBS);

        hub.crash();
        world.runUntil("the hub is back", hub::isSteady);
        world.runFor(Duration.ofSeconds(1));
        publish("job/1", 10);

        world.runUntil("both have come", () -> handled.size() == 2);
        assertThat(handled.get(0)).isEqualTo(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()));
        assertThat(((Event) handled.get(1)).tag()).isEqualTo("job/1");
    }

    @Test
    void aClosingHubWithoutAStoreDealsItsBacklogFirst() {
        SimMember member = join(WORKERS.withMaxInFlight(1), JOBS);
        member.stalledUntil = Long.MAX_VALUE;
        IntStream.range(0, 50).forEach(i -> publish("job/" + i, 10));

        member.stalledUntil = world.now + TimeUnit.SECONDS.toNanos(1);
        hub.closeAndCount();

        assertThat(handled).hasSize(50);
    }

    @Test
    void aStuckMemberHoldsPublishersOnlyWhenTheLogIsAboutToOverrunItsEvent() {
        SimMember stuck = join(WORKERS.withMaxInFlight(1), JOBS);
        stuck.stalledUntil = Long.MAX_VALUE;
        publish("job/0", 10);
        join(WORKERS, JOBS);

        IntStream.range(1, 20).forEach(i -> publish("job/" + i, 10_000));
        world.runUntil("the other has them all", () -> handled.size() == 19);
        assertThat(group().holding()).isFalse();
        IntStream.range(20, 60).forEach(i -> bus.publish("job/" + i, Payload.wrap(new byte[10_000])));

        world.runUntil("the group holds", () -> group().holding());
        world.runUntil("its event has gone to the other", () -> handled.size() == 60);
        assertThat(handled).allMatch(Event.class::isInstance);
        assertThat(group().members()).map(Status.Member::stuck).containsExactly(true, false);
    }

    @Test
    void aGroupWhoseMemberWasCutOffHoldsForThatMembersHold() {
        join(WORKERS, JOBS.withHold(Duration.ofMinutes(10))).crash();
        world.runUntil("the hub has noticed", () -> group().members().isEmpty());
        IntStream.range(0, 60).forEach(i -> bus.publish("job/" + i, Payload.wrap(new byte[10_000])));
        world.runFor(Duration.ofSeconds(20));

        join(WORKERS, JOBS);

        world.runUntil("all have come", () -> handled.size() == 60);
        assertThat(handled).allMatch(Event.class::isInstance);
    }

    @Test
    void anIdleGroupLosesNothingWhenOtherEventsTurnTheLogOver() {
        join(WORKERS, JOBS).leave();
        IntStream.range(0, 100).forEach(i -> publish("other", 10_000));
        publish("job/1", 10);

        join(WORKERS, JOBS);

        world.runUntil("something has come", () -> !handled.isEmpty());
        assertThat(handled.get(0)).isInstanceOf(Event.class);
    }

    @Test
    void deadLettersGetTheRoomOfTheirOriginalsInAFullLog() {
        SubscribeOptions patient = JOBS.withHold(Duration.ofHours(1));
        join(WORKERS, patient);
        join(Membership.of("others"), patient);
        publish("job/0" + SimMember.POISON, 60_000);
        IntStream.range(1, 4).forEach(i -> publish("job/" + i, 55_000));

        world.runFor(Duration.ofSeconds(20));

        assertThat(hub.awaitStatus().groups())
                .hasSize(2)
                .allMatch(group -> group.deadLetters() == 1 && group.backlog() == 0);
        assertThat(handled).hasSize(6).allMatch(Event.class::isInstance);
    }

    @Test
    void groupsAreLimitedInNumber() {
        List<CompletableFuture<Subscription>> joins = IntStream.rangeClosed(0, 1024)
                .mapToObj(i -> bus.joinAsync(Membership.of("g" + i), JOBS, event -> {}))
                .toList();

        world.runUntil("all are answered", () -> joins.stream().allMatch(CompletableFuture::isDone));

        assertThat(joins.get(1023)).isCompleted();
        assertThatThrownBy(joins.get(1024)::join).hasMessageContaining("too many groups: the hub's limit is 1024");
    }

    @Test
    void aGroupsMembersAreLimitedInNumber() {
        Bus other = new SimSession(world, hub, Map.of()).bus;
        List<CompletableFuture<Subscription>> joins = IntStream.rangeClosed(0, 1024)
                .mapToObj(i -> (i % 2 == 0 ? bus : other).joinAsync(WORKERS, JOBS, event -> {}))
                .toList();

        world.runUntil("all are answered", () -> joins.stream().allMatch(CompletableFuture::isDone));

        assertThat(joins)
                .filteredOn(CompletableFuture::isCompletedExceptionally)
                .singleElement()
                .satisfies(join -> assertThatThrownBy(join::join).hasMessageContaining("has 1024 members"));
    }

    @Test
    void groupsPatternsAreLimitedInMemoryAndLeaveRoomForMembers() {
        join(WORKERS, JOBS);
        var many = SubscribeOptions.of(
                IntStream.range(0, 2000).mapToObj(i -> "p" + i).toArray(String[]::new));
        List<CompletableFuture<Subscription>> joins = IntStream.range(0, 30)
                .mapToObj(i -> bus.joinAsync(Membership.of("g" + i), many, event -> {}))
                .toList();

        world.runUntil("all are answered", () -> joins.stream().allMatch(CompletableFuture::isDone));

        assertThat(joins.get(21)).isCompleted();
        assertThatThrownBy(joins.get(22)::join).hasMessageContaining("have used up their memory");
        join(WORKERS, JOBS);
        assertThat(group().members()).hasSize(2);
    }

    @Test
    void aDeadLetterKeepsAnOriginalTagThatIsTooLongInAHeader() {
        String tag = "job/" + "x".repeat(1010) + SimMember.POISON;
        join(WORKERS, JOBS);
        new SimMember(
                world,
                hub,
                Membership.of("dead"),
                SubscribeOptions.of("$sluice/dead/*").fromStart(),
                handled);

        publish(tag, 10);

        world.runUntil("the dead letter has come", () -> !handled.isEmpty());
        var letter = (Event) handled.get(0);
        assertThat(letter.tag()).isEqualTo("$sluice/dead/workers/");
        assertThat(letter.headers()).containsEntry("sluice-tag", tag);
    }

    private SimMember join(Membership terms, SubscribeOptions options) {
        var member = new SimMember(world, hub, terms, options, handled);
        world.runUntil("it has joined", member::hasJoined);
        return member;
    }

    private void publish(String tag, int size) {
        CompletableFuture<Void> receipt = bus.publishWithReceipt(tag, Payload.wrap(new byte[size]));
        world.runUntil("it is accepted", receipt::isDone);
    }

    private Status.Group group() {
        return hub.awaitStatus().groups().get(0);
    }
}
