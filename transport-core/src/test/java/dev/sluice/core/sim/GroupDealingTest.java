package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which member gets an event and when, in simulated time. */
class GroupDealingTest {
    private static final Membership WORKERS = Membership.of("workers");
    private static final SubscribeOptions JOBS = SubscribeOptions.of("job/*");

    private final World world = new World(1);
    private final List<Delivery> handled = new ArrayList<>();
    private SimHub hub;
    private Bus bus;

    @ParameterizedTest(name = "store: {0}")
    @ValueSource(booleans = {false, true})
    void threeMembersShareByTheirSpeed(boolean stored) {
        start(stored);
        List<List<Delivery>> shares = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < 3; i++) {
            join(WORKERS.withMaxInFlight(1), shares.get(i)).restNanos = 50_000_000L << i;
        }

        publishJobs(280);

        world.runUntil(
                "all are handled", () -> shares.stream().mapToInt(List::size).sum() == 280);
        for (int i = 0; i < 3; i++) {
            assertThat(shares.get(i).size()).isCloseTo(160 >> i, Percentage.withPercentage(10));
        }
    }

    @ParameterizedTest(name = "store: {0}")
    @ValueSource(booleans = {false, true})
    void aStuckMemberHoldsUp64EventsFor30SecondsByDefault(boolean stored) {
        start(stored);
        join(WORKERS, new ArrayList<>()).stalledUntil = Long.MAX_VALUE;
        publishJobs(100);
        world.runFor(Duration.ofSeconds(1));
        join(WORKERS, handled);

        world.runFor(Duration.ofSeconds(26));
        assertThat(handled).hasSize(36);
        assertThat(group().members()).map(Status.Member::inFlight).containsExactly(64, 0);
        world.runFor(Duration.ofSeconds(6));

        assertThat(handled).hasSize(100);
        assertThat(events())
                .filteredOn(event -> event.attempt() > 1)
                .map(Event::tag)
                .containsExactly("job/0");
        assertThat(group().members()).map(Status.Member::stuck).containsExactly(true, false);
    }

    @ParameterizedTest(name = "store: {0}")
    @ValueSource(booleans = {false, true})
    void eachBackoffIsTwiceTheLast(boolean stored) {
        start(stored);
        var times = new ArrayList<Long>();
        var joined = bus.joinAsync(WORKERS, JOBS, event -> {
            times.add(world.now);
            throw new IllegalStateException("always");
        });
        world.runUntil("it has joined", joined::isDone);

        publishJobs(1);
        world.runFor(Duration.ofSeconds(35));

        assertThat(times).map(time -> Math.round((time - times.get(0)) / 1e9)).containsExactly(0L, 1L, 3L, 7L, 15L);
        assertThat(List.of(group().redeliveries(), group().deadLetters(), group().backlog()))
                .containsExactly(4L, 1L, 0L);
    }

    @ParameterizedTest(name = "store: {0}")
    @ValueSource(booleans = {false, true})
    void anEventThatKillsEachMemberBecomesADeadLetterAndTakesNoOtherWithIt(boolean stored) {
        start(stored);
        var letters = new ArrayList<Event>();
        var live = bus.subscribeAsync(SubscribeOptions.of("$sluice/dead/*"), letters::add);
        world.runUntil("it has subscribed", live::isDone);
        publishJobs(10);
        Membership terms = WORKERS.withBackoff(Duration.ofMillis(1));

        for (int i = 0; i < Membership.MAX_ATTEMPTS; i++) {
            var victim = new SimMember(world, hub, terms, JOBS.fromStart(), handled, 1 << 20);
            victim.stalledUntil = Long.MAX_VALUE;
            world.runFor(Duration.ofSeconds(1));
            victim.crash();
            world.runFor(Duration.ofSeconds(5));
        }
        join(terms, handled);

        world.runUntil("all are accounted for", () -> handled.size() + letters.size() == 10);
        assertThat(letters).map(Event::tag).containsExactly("$sluice/dead/workers/job/0");
        assertThat(letters.get(0).headers().get("sluice-error")).contains("was cut off");
        assertThat(events()).map(Event::attempt).containsOnly(2);
    }

    @ParameterizedTest(name = "store: {0}")
    @ValueSource(booleans = {false, true})
    void aHubThatClosesLeavesNothingOutAndRepeatsNothing(boolean stored) {
        start(stored);
        join(WORKERS.withMaxInFlight(4), handled).restNanos = 10_000_000;
        publishJobs(100);
        world.runUntil("the work has begun", () -> handled.size() >= 10);

        hub.close();
        for (int i = 0; i < 100; i++) {
            world.runFor(Duration.ofMillis(100));
            hub.record();
        }

        assertThat(hub.restarted).isTrue();
        assertThat(events())
                .map(Event::tag)
                .isEqualTo(IntStream.range(0, 100).mapToObj(i -> "job/" + i).toList());
        assertThat(events()).map(Event::attempt).containsOnly(1);
        assertThat(handled)
                .as("with a gap only where the group ends with its hub")
                .hasSize(stored ? 100 : 101);
    }

    @Test
    void aMemberWhoseSocketTakesNothingIsNotDealtItsWholeWindow() {
        start(true);
        var frozen = new SimSession(world, hub, Map.of("window", "64MiB"));
        var joined = frozen.bus.joinAsync(WORKERS.withMaxInFlight(4096), JOBS, event -> {});
        world.runUntil("it has joined", joined::isDone);
        frozen.freeze();

        for (int i = 0; i < 200; i++) {
            world.runUntil("it is accepted", bus.publishWithReceipt("job/1", Payload.wrap(new byte[30_000]))::isDone);
        }

        assertThat(group().members().get(0).inFlight()).isBetween(1, 50);
    }

    private void start(boolean stored) {
        hub = new SimHub(world, stored ? Map.of("logSize", "1MiB", "store", "sim") : Map.of("logSize", "1MiB"));
        bus = new SimSession(world, hub, Map.of()).bus;
    }

    private SimMember join(Membership terms, List<Delivery> into) {
        var member = new SimMember(world, hub, terms, JOBS, into, 1 << 20);
        world.runUntil("it has joined", member::hasJoined);
        return member;
    }

    private void publishJobs(int count) {
        var accepted = CompletableFuture.allOf(IntStream.range(0, count)
                .mapToObj(i -> bus.publishWithReceipt("job/" + i, Payload.wrap(new byte[10])))
                .toArray(CompletableFuture[]::new));
        world.runUntil("they are accepted", accepted::isDone);
    }

    private List<Event> events() {
        return handled.stream()
                .filter(Event.class::isInstance)
                .map(Event.class::cast)
                .toList();
    }

    private Status.Group group() {
        return hub.awaitStatus().groups().get(0);
    }
}
