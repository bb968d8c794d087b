package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.PublishQueue;
import dev.sluice.core.hub.LogTap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A client that publishes, subscribes and polls at random, and remembers what it was told. */
final class SimClient {
    private static final List<String> TOPICS = List.of("a/", "a/", "a/", "b/", "b/", "c/", "é/", SimHub.DENIED);
    private static final List<String> ALLOWED_TOPICS = TOPICS.subList(0, TOPICS.indexOf(SimHub.DENIED));
    private static final List<List<String>> PATTERNS = List.of(
            List.of("*"),
            List.of("a/*"),
            List.of("b/*", "*1"),
            List.of("c/*00"),
            List.of("é/*", "é*"),
            List.of("none"));
    private static final List<List<String>> PREFIXES =
            List.of(List.of("*"), List.of("a/*"), List.of("b/*", "a/c1/1*"), List.of("é/*", "é*"), List.of("a/c2/1"));

    private final World world;
    private final SimHub hub;
    private final String name;
    private final String label;
    private final SimSession client;
    private final PublishQueue queue;
    private final Bus bus;
    private final int typicalSize;
    private final int receiptOneIn;
    private final List<Published> published = new ArrayList<>();
    private final List<Follower> followers = new ArrayList<>();

    private String topic = "a/";
    private boolean left;

    SimClient(World world, SimHub hub, int number) {
        this(world, hub, "c" + number, "c" + number);
    }

    /** The label is what marks this process's events. */
    private SimClient(World world, SimHub hub, String name, String label) {
        this.world = world;
        this.hub = hub;
        this.name = name;
        this.label = label;
        this.client = new SimSession(
                world,
                hub,
                Map.of(
                        "name",
                        name,
                        "queueSize",
                        "" + world.skewed(4 << 20),
                        "window",
                        "" + world.skewed(1 << 20),
                        "peerTimeout",
                        "3s"));
        this.queue = client.queue;
        this.bus = client.bus;
        this.typicalSize = world.pick(List.of(100, world.inStreaks ? 1_000 : 10_000, hub.config.maxEventSize()));
        this.receiptOneIn = world.pick(List.of(1, 50));
    }

    void act() {
        if (followers.size() < 4 && world.chance(100)) {
            subscribe();
        } else if (!followers.isEmpty() && world.chance(2000)) {
            Follower leaving = world.pick(followers);
            if (leaving.inbox != null) {
                followers.remove(leaving);
                leaving.poll(Integer.MAX_VALUE);
                leaving.inbox.close();
                follow(leaving.options.after(leaving.inbox.cursor()));
            }
        } else if (!followers.isEmpty() && world.chance(2)) {
            Follower follower = world.pick(followers);
            if (follower.consume() && follower.republishes) {
                SimSession.as(follower.thread, this::publish);
            }
        } else {
            for (int burst = world.skewed(40); burst > 0 && publish(); ) {
                burst--;
            }
        }
    }

    boolean isFirstOfItsName() {
        return label.equals(name);
    }

    /** Ends this process, by a crash or with a goodbye, and returns the one that goes on from its cursors. */
    @SuppressWarnings("FutureReturnValueIgnored") // The hub's status shows whether the goodbye arrived.
    SimClient restart(boolean crash) {
        left = true;
        if (crash) {
            world.hadCut = true;
            client.crash();
        } else {
            client.session.stop(Duration.ofSeconds(1));
        }
        var successor = new SimClient(world, hub, name, name + "-successor");
        for (Follower follower : followers) {
            if (crash) {
                successor.followers.add(follower.successor(successor.bus));
            } else {
                successor.follow(follower.options);
            }
        }
        followers.clear();
        return successor;
    }

    /** Takes what has arrived for some subscription, and says whether there was anything. */
    boolean drain() {
        return followers.stream().anyMatch(follower -> follower.poll(Integer.MAX_VALUE));
    }

    boolean isComplete() {
        if (left) {
            return true;
        }
        return published.stream().allMatch(event -> event.receipt == null || event.receipt.isDone())
                && queue.first() == queue.end()
                && followers.stream().allMatch(Follower::isComplete);
    }

    void checkOutcomes() {
        var logged = new HashMap<String, Integer>();
        int previous = -1;
        for (LogTap.Entry entry :
                hub.logs.values().stream().flatMap(List::stream).toList()) {
            String[] parts = entry.tag().split("/", -1);
            if (parts[1].equals(label)) {
                assertThat(Integer.parseInt(parts[2]))
                        .as("%s enters the log once and in order", entry.tag())
                        .isGreaterThan(previous);
                previous = Integer.parseInt(parts[2]);
                logged.put(entry.tag(), entry.payloadHash());
            }
        }
        published.forEach(event -> check(event, logged.get(event.tag)));
    }

    private void check(Published event, Integer loggedHash) {
        if (left && (event.receipt == null ? loggedHash == null : !event.receipt.isDone())) {
            return;
        }
        assertThat(event.receipt == null || event.receipt.isDone())
                .as("%s has an outcome", event.tag)
                .isTrue();
        Reason failure = event.receipt == null
                ? null
                : event.receipt
                        .handle((ok, thrown) -> thrown == null ? null : ((SluiceException) thrown).reason())
                        .join();
        boolean mayBeUnknown = (hub.store == null || hub.store.hadFault)
                && (hub.crashed || (hub.restarted && (world.hadCut || hub.store != null)))
                && (event.receipt == null || failure == Reason.OUTCOME_UNKNOWN);
        if (event.refusal != null || loggedHash != null || !mayBeUnknown) {
            assertThat(loggedHash).as("%s in the log", event.tag).isEqualTo(event.refusal == null ? event.hash : null);
        }
        if (event.receipt != null && !mayBeUnknown) {
            assertThat(failure).as("the outcome of %s", event.tag).isEqualTo(event.refusal);
        }
    }

    private boolean publish() {
        if (!world.inStreaks || world.chance(20)) {
            topic = world.pick(world.inStreaks ? ALLOWED_TOPICS : TOPICS);
        }
        String tag = topic + label + "/" + published.size();
        int max = hub.config.maxEventSize();
        byte[] bytes = new byte[world.chance(500) ? max + world.random.nextInt(2) : world.skewed(typicalSize + 1) - 1];
        for (int i = 0; i < bytes.length; i += 1 + i / 8) {
            bytes[i] = (byte) (published.size() + i);
        }
        CompletableFuture<Void> receipt = null;
        try {
            if (world.chance(receiptOneIn)) {
                receipt = bus.publishWithReceipt(tag, Payload.wrap(bytes), Duration.ZERO);
            } else if (!bus.tryPublish(tag, Payload.wrap(bytes))) {
                return false;
            }
        } catch (SluiceException e) {
            assertThat(e.reason()).isIn(Reason.QUEUE_FULL, bytes.length > max ? Reason.TOO_LARGE : null);
            return false;
        }
        Reason refusal = bytes.length > max ? Reason.TOO_LARGE : tag.startsWith(SimHub.DENIED) ? Reason.DENIED : null;
        published.add(new Published(tag, LogTap.hash(bytes), receipt, refusal));
        return true;
    }

    private void subscribe() {
        List<String> patterns = world.pick(world.inStreaks ? PREFIXES : PATTERNS);
        if (followers.stream().anyMatch(follower -> follower.options.patterns().equals(patterns))) {
            return;
        }
        SubscribeOptions options = SubscribeOptions.of(patterns.toArray(String[]::new))
                .withHold(world.pick(
                        List.of(Duration.ZERO, Duration.ofMillis(20), Duration.ofSeconds(2), Follower.FOR_EVER)));
        follow(world.chance(4) ? options.fromStart() : options);
    }

    private void follow(SubscribeOptions options) {
        followers.add(new Follower(world, hub, bus, options));
    }

    private record Published(String tag, Integer hash, CompletableFuture<Void> receipt, Reason refusal) {}
}
