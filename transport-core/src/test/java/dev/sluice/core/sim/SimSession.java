package dev.sluice.core.sim;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.client.Client;
import dev.sluice.client.ClientSettings;
import dev.sluice.client.PublishQueue;
import dev.sluice.consumer.ConsumerState;
import dev.sluice.core.client.ClientLoops;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.session.NativeSession;
import dev.sluice.core.wire.Role;
import dev.sluice.runtime.Platform;
import dev.sluice.syntax.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** A real bus on simulated loops, dialling a simulated hub. */
final class SimSession {
    final Bus bus;
    final SimLoop reader;
    final SimLoop writer;
    private final SimLoop workers;
    NativeSession session;
    PublishQueue queue;

    /** A protocol error fails the test. */
    SimSession(World world, SimHub hub, Map<String, String> settings) {
        this(
                world,
                settings,
                Options.defaults().withListener((state, cause) -> {
                    world.hadCut |= cause != null && !cause.getMessage().matches("no hub|the hub is closing");
                    if (cause != null && cause.reason() == SluiceException.Reason.PROTOCOL) {
                        world.schedule(0, () -> {
                            throw new AssertionError(cause);
                        });
                    }
                }),
                role -> (loop, connected, failed) -> hub.dial(role, loop, connected, failed));
    }

    SimSession(World world, Map<String, String> settings, Options options, Function<Role, Dialer> dialers) {
        var lazy = new HashMap<>(settings);
        lazy.put("lazy", "true");
        var config = ClientSettings.of(new Settings(lazy));
        reader = world.newLoop();
        writer = world.newLoop();
        workers = world.newLoop();
        var id = new UUID(0, world.random.nextLong());
        var loops = new ClientLoops(reader, writer, deadline -> {});
        bus = Client.simulate(new Platform(workers, line -> {}, world::schedule), config, options, client -> {
            queue = client.publishQueue();
            session = new NativeSession(client, loops, "sim", id, dialers);
            return session;
        });
    }

    /** Falls silent and closes nothing, as a suspended process does. */
    void freeze() {
        List.of(reader, writer, workers).forEach(loop -> loop.stalledUntil = Long.MAX_VALUE);
    }

    /** Stops as a killed process does. */
    void crash() {
        List.of(reader, writer, workers).forEach(loop -> loop.dead = true);
    }

    /** Acts as the polling thread that has this state. Outside, the one real thread is an ordinary thread. */
    static <T> T as(ConsumerState thread, Supplier<T> action) {
        ConsumerState outer = ConsumerState.swap(thread);
        try {
            return action.get();
        } finally {
            ConsumerState.swap(outer);
        }
    }

    /** Polls as a thread that does nothing else, once the inbox is live. */
    static Delivery poll(CompletableFuture<Inbox> inbox) {
        return inbox.isDone() ? as(null, () -> inbox.join().poll(Duration.ZERO)) : null;
    }
}
