package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.hub.LogTap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One hub, one publisher and one group. */
final class GroupRun {
    private static final int STEPS = 6_000;
    private static final String DEAD = "$sluice/dead/g/";

    final boolean ordered;
    private final World world;
    private final SimHub hub;
    private final Bus publisher;
    private final Membership terms;
    private final SubscribeOptions options;
    private final List<SimMember> members = new ArrayList<>();
    private final List<Delivery> handled = new ArrayList<>();
    private final int typicalSize;
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    private int sent;

    GroupRun(long seed, Duration hold, Duration ackTimeout) {
        this(seed, hold, ackTimeout, null);
    }

    GroupRun(long seed, Duration hold, Duration ackTimeout, String storeSize) {
        world = new World(seed * 0x9E3779B97F4A7C15L);
        hub = storeSize == null
                ? new SimHub(world, (256 << 10) + world.skewed(1 << 20))
                : new SimHub(world, Map.of("logSize", "512KiB", "store", "sim", "storeSize", storeSize));
        publisher = new SimSession(world, hub, Map.of("queueSize", "256KiB")).bus;
        ordered = world.chance(4);
        Membership any = Membership.of("g").withAckTimeout(ackTimeout).withBackoff(Duration.ofMillis(world.skewed(20)));
        terms = ordered ? any.ordered() : any;
        options = SubscribeOptions.of("a/*", "b/*").withHold(hold);
        typicalSize = world.pick(List.of(100, 4_000, hub.config.maxEventSize()));
        for (int left = 1 + world.random.nextInt(3); left > 0; left--) {
            members.add(newMember());
        }
        world.runUntil("all have joined", () -> members.stream().allMatch(SimMember::hasJoined));
    }

    static int numberOf(String tag) {
        return Integer.parseInt(tag.split("/", -1)[1]);
    }

    /** Publishes with this trouble between the steps, and then lets everything finish. */
    void act(Runnable trouble) {
        for (int step = 0; step < STEPS; step++) {
            if (world.chance(8)) {
                publish();
            }
            trouble.run();
            world.pass(world.step() ? world.skewed(1_000_000) : world.skewed(5_000_000));
            hub.record();
        }
        while (!hub.isSteady()) {
            settleFor(Duration.ofSeconds(1));
        }
        if (hub.rulesReplaced) {
            hub.replaceRules(Rule.subscribe("*", "*"));
        }
        members.forEach(member -> member.stalledUntil = 0);
        for (int round = 0, quiet = 0; quiet < 3; round++) {
            assertThat(round).as(() -> "rounds, at " + status()).isLessThan(2_000);
            settleFor(Duration.ofSeconds(1));
            Status.Group group = status();
            boolean idle =
                    !group.members().isEmpty() && group.members().stream().allMatch(member -> member.inFlight() == 0);
            quiet = last.isDone() && idle && group.backlog() == 0 ? quiet + 1 : 0;
        }
        Map<String, Integer> hashes =
                log().collect(Collectors.toMap(LogTap.Entry::tag, LogTap.Entry::payloadHash, (a, b) -> a));
        assertThat(events())
                .allMatch(event ->
                        hashes.get(event.tag()) == LogTap.hash(event.payload().toByteArray()));
        assertThat(deadLetters()).allMatch(tag -> hashes.get(DEAD + tag).equals(hashes.get(tag)));
    }

    /** The successor joins first, since a group without members holds nobody. */
    void replaceAMemberGracefully() {
        if (world.chance(500) && members.size() < 8) {
            members.add(newMember());
        } else if (world.chance(500) && members.size() > 1 && members.get(1).hasJoined()) {
            members.remove(0).leave();
        }
    }

    void stallAMember() {
        if (world.chance(300)) {
            world.pick(members).stalledUntil = world.now + 2L * world.skewed(2_000_000_000);
        }
    }

    void disturb() {
        stallAMember();
        replaceAMemberGracefully();
        if (world.chance(400) && !world.links.isEmpty()) {
            world.pick(world.links).cut();
        } else if (world.chance(1_000)) {
            world.stallOne(2L * world.skewed(2_000_000_000));
        } else if (world.chance(1_000)) {
            world.hadCut = true;
            members.set(world.random.nextInt(members.size()), newMember()).crash();
        } else if (world.chance(1_000)) {
            hub.replaceRules(Rule.subscribe("*", world.pick(List.of("*", "?*", "a/*", "b/*", "*1/*"))));
        }
    }

    void disturbAndRestart() {
        disturb();
        if (world.chance(1_500)) {
            hub.crash();
        } else if (world.chance(3_000)) {
            hub.close();
        }
    }

    void checkThatGapsCoverWhatIsMissing() {
        assertThat((long) missing().size())
                .isLessThanOrEqualTo(gaps().stream()
                        .mapToLong(gap -> gap.lost().orElse(Integer.MAX_VALUE))
                        .sum());
    }

    List<Event> events() {
        return handled.stream()
                .filter(Event.class::isInstance)
                .map(Event.class::cast)
                .toList();
    }

    List<Gap> gaps() {
        return handled.stream()
                .filter(Gap.class::isInstance)
                .map(Gap.class::cast)
                .toList();
    }

    List<String> tags() {
        return events().stream().map(Event::tag).toList();
    }

    List<String> published() {
        return log().map(LogTap.Entry::tag)
                .filter(tag -> tag.matches("[ab]/.*"))
                .toList();
    }

    List<String> deadLetters() {
        return log().map(LogTap.Entry::tag)
                .filter(tag -> tag.startsWith(DEAD))
                .map(tag -> tag.substring(DEAD.length()))
                .toList();
    }

    /** The group's events that are neither handled nor dead letters. */
    Set<String> missing() {
        Set<String> missing = new HashSet<>(published());
        assertThat(missing).isNotEmpty();
        tags().forEach(missing::remove);
        deadLetters().forEach(missing::remove);
        return missing;
    }

    Status.Group status() {
        CompletableFuture<Status> status = hub.status();
        while (!status.isDone()) {
            world.advance();
            hub.record();
        }
        return status.join().groups().get(0);
    }

    private Stream<LogTap.Entry> log() {
        return hub.logs.values().stream().flatMap(List::stream);
    }

    private void settleFor(Duration time) {
        for (long end = world.now + time.toNanos(); world.now < end; world.pass(5_000_000)) {
            for (int steps = 0; world.step(); hub.record()) {
                assertThat(steps++).as("steps without time passing").isLessThan(2_000_000);
            }
        }
    }

    private SimMember newMember() {
        return new SimMember(world, hub, terms.withMaxInFlight(world.skewed(100)), options, handled);
    }

    private void publish() {
        String kind = world.chance(40) ? SimMember.POISON : world.chance(40) ? SimMember.FLAKY : "/plain";
        byte[] bytes = new byte[world.skewed(typicalSize)];
        world.random.nextBytes(bytes);
        try {
            last = publisher.publishWithReceipt(
                    world.pick(List.of("a/", "a/", "b/", "c/")) + sent++ + kind, Payload.wrap(bytes), Duration.ZERO);
        } catch (SluiceException e) {
            assertThat(e.reason()).isEqualTo(SluiceException.Reason.QUEUE_FULL);
        }
    }
}
