package dev.sluice.core.sim;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Membership;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A member of a group whose handler runs when the seed picks it, and throws on some tags. */
final class SimMember implements Handler {
    static final String POISON = "/poison";
    static final String FLAKY = "/flaky";

    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final SimSession client;
    private final CompletableFuture<Subscription> joined;
    private final List<Delivery> handled;
    private boolean dead;
    long stalledUntil;

    /** How long it rests after each event. */
    long restNanos;

    /** It adds what it has handled to the list. */
    SimMember(World world, SimHub hub, Membership membership, SubscribeOptions options, List<Delivery> handled) {
        this(world, hub, membership, options, handled, world.skewed(1 << 20));
    }

    SimMember(
            World world,
            SimHub hub,
            Membership membership,
            SubscribeOptions options,
            List<Delivery> handled,
            int window) {
        this.handled = handled;
        client = new SimSession(world, hub, Map.of("window", "" + window, "peerTimeout", "3s"));
        joined = client.bus.joinAsync(membership, options.withExecutor(tasks::add), this);
        world.add(() -> {
            Runnable task = dead || world.now < stalledUntil ? null : tasks.poll();
            if (task != null) {
                int before = handled.size();
                task.run();
                stalledUntil = Math.max(stalledUntil, world.now + restNanos * (handled.size() - before));
            }
            return task != null;
        });
    }

    Bus bus() {
        return client.bus;
    }

    boolean hasJoined() {
        return joined.isDone() && joined.join() != null;
    }

    void leave() {
        if (!joined.cancel(false)) {
            joined.join().close();
        }
    }

    void crash() {
        dead = true;
        client.crash();
    }

    @Override
    public void onEvent(Event event) {
        if (event.tag().endsWith(POISON) || (event.tag().endsWith(FLAKY) && event.attempt() < 3)) {
            throw new IllegalStateException("it fails");
        }
        handled.add(event);
    }

    @Override
    public void onGap(Gap gap) {
        handled.add(gap);
    }
}
