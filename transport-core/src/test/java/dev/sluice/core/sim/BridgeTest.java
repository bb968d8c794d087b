package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.hub.LogTap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Bridges against splits, stalls, cuts, kills and power cuts, and beside the first release. */
@Timeout(value = 1, unit = TimeUnit.DAYS)
class BridgeTest {
    private static final int LOG = 256 << 10;
    private static final BridgeOptions ALL = BridgeOptions.of("all", "*");

    private final List<SimHub> hubs = new ArrayList<>();
    private World world = new World(1);

    @Test
    void inARingOfStoresEachEventReachesEachHubOnceAndInOrderWhateverIsKilled() {
        Seeds.run("bridges", 10, seed -> {
            begin(seed);
            List<SimBridge> bridges = ring(2 + world.random.nextInt(2), true);
            List<Bus> publishers = hubs.stream().map(this::client).toList();
            int[] sent = new int[hubs.size()];
            for (int step = 0; step < 20_000; step++) {
                int i = world.random.nextInt(hubs.size());
                if (world.chance(40) && publishers.get(i).tryPublish(i + "/" + sent[i], bytes(world.skewed(40_000)))) {
                    sent[i]++;
                }
                disturb(bridges);
                world.pass(world.step() ? world.skewed(1_000_000) : world.skewed(5_000_000));
                hubs.forEach(SimHub::record);
            }
            assertAllArrive(sent);
        });
    }

    /** Holds are a day and the floods are several logs long, so a deadlock shows as a hang. */
    @Test
    void floodsPassARingOfSmallHubsWithoutAGap() {
        Seeds.run("bridged floods", 4, seed -> {
            begin(seed);
            ring(2 + world.random.nextInt(3), false);
            runFor(Duration.ofSeconds(1));
            int size = world.pick(List.of(1_000, LOG / 16));
            int events = 3 * LOG / size;
            for (SimHub hub : hubs) {
                flood(client(hub), hubs.indexOf(hub) + "/", events, size);
            }
            assertAllArrive(hubs.stream().mapToInt(hub -> events).toArray());
        });
    }

    @Test
    void withTheTargetAwayForAnHourPublishersGoOnAndEverythingArrivesAfterwards() {
        SimHub agent = hub(true);
        SimHub master = hub(true);
        boolean[] away = {false};
        var link = new SimSession(
                world, Map.of("queueSize", "64KiB"), Options.defaults(), role -> (loop, connected, failed) -> {
                    if (away[0]) {
                        loop.execute(
                                () -> failed.accept(new SluiceException(SluiceException.Reason.UNREACHABLE, "away")));
                    } else {
                        master.dial(role, loop, connected, failed);
                    }
                });
        runUntil("the bridge is live", client(agent).bridgeTo(link.bus, ALL).whenLive()::isDone);
        away[0] = true;
        master.crash();
        Bus job = client(agent);

        for (int minute = 0; minute < 60; minute++) {
            CompletableFuture<Void> receipt = job.publishWithReceipt("0/" + minute, bytes(LOG / 4));
            long began = world.now;
            runUntil("the agent's hub has accepted", receipt::isDone);
            assertThat(Duration.ofNanos(world.now - began)).isLessThan(Duration.ofSeconds(1));
            world.pass(TimeUnit.MINUTES.toNanos(1));
        }
        away[0] = false;

        assertAllArrive(new int[] {60, 0});
    }

    @Test
    void theCursorMovesPastEventsThatDoNotMatch() {
        SimHub source = hub(false);
        SimHub target = hub(false);
        var bridge = new SimBridge(world, source, target, BridgeOptions.of("up", "quiet"));
        Bus bus = client(source);
        flood(bus, "loud/", 100, LOG / 16);
        runFor(Duration.ofSeconds(5));

        bridge.kill();
        bus.publish("quiet", bytes(1));

        runUntil("it arrives", () -> !tags(target).isEmpty());
        assertThat(tags(target)).containsExactly("quiet");
    }

    @Test
    void aTargetThatHasForgottenItGetsWhatFollowsItsLastConfirmedEvent() {
        SimHub source = hub(false);
        SimHub target = hub(false);
        Bus bus = client(source);
        Bridge bridge = bus.bridgeTo(client(target), ALL);
        bus.publish("before", bytes(1));
        runUntil("the first is confirmed", () -> bridge.forwarded() == 1);

        target.crash();
        bus.publish("after", bytes(1));

        runUntil("the second is confirmed", () -> bridge.forwarded() == 2);
        assertThat(tags(target)).containsExactly("before", "after");
    }

    @Test
    void aReleaseClientGetsABridgesGapsInTheirPlacesFromMemoryAndFromTheStore() {
        Seeds.run("gaps for the release", 3, seed -> {
            begin(seed);
            SimHub source = hub(true);
            SimHub target = add(Map.of("logSize", "" + LOG, "maxEventSize", "8000", "store", "sim"));
            Bus old = Release.client(world, target, Map.of("hold", "1h", "window", "" + world.skewed(100_000))).bus;
            List<String> live = follow(old);
            Bus bus = client(source);
            List<String> expected = new ArrayList<>();
            for (int n = 0; n < 300; n++) {
                boolean large = world.chance(4) && n < 299;
                bus.publish("a/" + n, bytes(large ? 8001 : world.skewed(8000)));
                expected.add(large ? "gap" : "a/" + n);
            }
            new SimBridge(world, source, target, ALL);

            runUntil("all has arrived", () -> live.contains("a/299"));
            List<String> replayed = follow(old);
            runUntil("all is replayed", () -> replayed.contains("a/299"));
            assertThat(live).isEqualTo(expected);
            assertThat(replayed).isEqualTo(expected);
        });
    }

    @Test
    void aReleaseHubIsRefusedByNameAsATargetAndServesAsASource() {
        SimHub old = hub(false);
        SimHub current = hub(false);
        Bus ofOld = Release.clientOfOldHub(world, old).bus;
        Bus ofCurrent = client(current);

        CompletableFuture<Void> end = ofCurrent.bridgeTo(ofOld, ALL).whenEnded();
        ofOld.publish("a", bytes(1));
        Bridge up = ofOld.bridgeTo(ofCurrent, ALL);
        runUntil("one has ended and the other works", () -> end.isDone() && up.forwarded() == 1);

        assertThatThrownBy(end::join).hasMessageContaining("does not support bridges; upgrade the hub");
        assertThatThrownBy(() -> ofCurrent.bridgeTo(ofOld, ALL))
                .hasMessageContaining("does not support bridges; upgrade the hub");
    }

    private void begin(long seed) {
        world = new World(seed * 0x9E3779B97F4A7C15L);
        hubs.clear();
    }

    private List<SimBridge> ring(int size, boolean stores) {
        IntStream.range(0, size).forEach(i -> hub(stores));
        return IntStream.range(0, size)
                .mapToObj(i -> new SimBridge(world, hubs.get(i), hubs.get((i + 1) % size), ALL))
                .toList();
    }

    private SimHub hub(boolean store) {
        return add(store ? Map.of("logSize", "" + LOG, "store", "sim") : Map.of("logSize", "" + LOG));
    }

    /** A hub without a store is known by its epoch, so each counts from a number of its own. */
    private SimHub add(Map<String, String> settings) {
        var hub = new SimHub(world, settings, settings.containsKey("store") ? 0 : 1000L * hubs.size());
        if (hub.store != null) {
            hub.store.losesPower = world.chance(2);
        }
        hubs.add(hub);
        return hub;
    }

    private Bus client(SimHub hub) {
        return new SimSession(world, hub, Map.of("peerTimeout", "0s")).bus;
    }

    private void flood(Bus bus, String prefix, int events, int size) {
        int[] next = {0};
        Payload payload = bytes(size);
        world.add(() -> next[0] < events && bus.tryPublish(prefix + next[0], payload) && ++next[0] > 0);
    }

    private void disturb(List<SimBridge> bridges) {
        if (world.chance(500) && !world.links.isEmpty()) {
            world.pick(world.links).cut();
        } else if (world.chance(2_000)) {
            world.stallOne(world.skewed(1_000_000_000));
        } else if (world.chance(700)) {
            world.pick(bridges).kill();
        } else if (world.chance(1_500)) {
            world.pick(hubs).crash();
        } else if (world.chance(6_000)) {
            world.pick(hubs).close();
        }
    }

    /** Every hub's log must have each publisher's events once and in order, and nothing else. */
    private void assertAllArrive(int[] sent) {
        int total = IntStream.of(sent).sum();
        runUntil("all has arrived", () -> hubs.stream().allMatch(hub -> size(hub) >= total));
        runFor(Duration.ofSeconds(3));
        for (SimHub hub : hubs) {
            assertThat(tags(hub)).hasSize(total);
            for (int i = 0; i < sent.length; i++) {
                String prefix = i + "/";
                assertThat(tags(hub))
                        .filteredOn(tag -> tag.startsWith(prefix))
                        .isEqualTo(IntStream.range(0, sent[i])
                                .mapToObj(n -> prefix + n)
                                .toList());
            }
        }
    }

    /** Lists tags, and {@code gap} for each event that is lost. */
    private List<String> follow(Bus bus) {
        CompletableFuture<Inbox> inbox = bus.inboxAsync(SubscribeOptions.of("*").fromStart());
        List<String> got = new ArrayList<>();
        world.add(() -> {
            Delivery next = SimSession.poll(inbox);
            if (next instanceof Gap gap) {
                return got.addAll(Collections.nCopies((int) gap.lost().orElseThrow(), "gap"));
            }
            return next != null && got.add(((Event) next).tag());
        });
        return got;
    }

    private void runFor(Duration time) {
        long end = world.now + time.toNanos();
        runUntil("the time is over", () -> world.now >= end);
    }

    private void runUntil(String what, BooleanSupplier condition) {
        world.runUntil(what, () -> {
            hubs.forEach(SimHub::record);
            return condition.getAsBoolean();
        });
    }

    private static int size(SimHub hub) {
        return hub.logs.values().stream().mapToInt(List::size).sum();
    }

    private static List<String> tags(SimHub hub) {
        return hub.logs.values().stream()
                .flatMap(List::stream)
                .map(LogTap.Entry::tag)
                .toList();
    }

    private static Payload bytes(int size) {
        return Payload.wrap(new byte[size]);
    }
}
