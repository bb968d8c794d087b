package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.hub.HubCore;
import dev.sluice.core.hub.LogTap;
import dev.sluice.core.hub.deliver.Delivering;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Role;
import dev.sluice.syntax.Settings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/** A hub that can crash or close and come back, with the true record of every run's log. */
final class SimHub {
    static final String DENIED = "denied/";

    final HubConfig config;
    final Map<Long, List<LogTap.Entry>> logs = new LinkedHashMap<>();

    /** Null for a hub without one. */
    final SimStore store;

    long epoch;
    /** Whether a run has ended by a crash, or by a close that ran out of time. */
    boolean crashed;

    boolean restarted;
    boolean rulesReplaced;

    int blocksOut;

    private final World world;
    private final Executor logLane;
    private HubCore core;
    private LogTap tap;
    private SimLoop reader;
    private SimLoop writer;
    private CompletableFuture<Void> closed;

    SimHub(World world, int logSize) {
        this(world, logSize, line -> {});
    }

    SimHub(World world, int logSize, Executor logLane) {
        this(
                world,
                Map.of("logSize", "" + logSize, "maxEventSize", "" + logSize / world.pick(List.of(4, 16, 64))),
                0,
                logLane);
    }

    SimHub(World world, Map<String, String> settings) {
        this(world, settings, 0);
    }

    /** Makes one whose first run has the epoch after this. */
    SimHub(World world, Map<String, String> settings, long epoch) {
        this(world, settings, epoch, line -> {});
    }

    private SimHub(World world, Map<String, String> settings, long epoch, Executor logLane) {
        this.epoch = epoch;
        this.world = world;
        this.logLane = logLane;
        config =
                HubConfig.of(new Settings(settings), world.inStreaks ? List.of() : rulesWith(Rule.subscribe("*", "*")));
        store = config.store().isPresent() ? new SimStore(world) : null;
        start();
    }

    /** The place that a cursor names. The runs of a hub with a store share one log, which counts as the first run's. */
    Cursor placeOf(String cursor) {
        Cursor parsed = Cursor.parse(cursor);
        return store == null ? parsed : new Cursor(1, parsed.position());
    }

    /** The run whose log the hub appends to. */
    long logEpoch() {
        return store == null ? epoch : 1;
    }

    void replaceRules(Rule subscribe) {
        replaceRules(rulesWith(subscribe));
    }

    /** The next run starts with the first rules again. */
    void replaceRules(List<Rule> rules) {
        if (core != null) {
            rulesReplaced = true;
            core.replaceRules(rules);
        }
    }

    void dial(Role role, Loop loop, Function<Link, Link.Receiver> client, Consumer<SluiceException> onFailed) {
        if (core == null) {
            loop.execute(() -> onFailed.accept(new SluiceException(SluiceException.Reason.UNREACHABLE, "no hub")));
        } else {
            HubCore present = core;
            SimLink.connect(world, (SimLoop) loop, client, reader, link -> present.accept(link, Set.of(role)));
        }
    }

    void record() {
        if (core != null) {
            logs.get(logEpoch()).addAll(tap.fresh());
            if (closed != null && closed.isDone()) {
                assertThat(blocksOut)
                        .as("blocks of half-sent events after the close")
                        .isZero();
                stop(true);
            }
        }
    }

    void crash() {
        if (core != null) {
            crashed = true;
            stop(false);
        }
    }

    void close() {
        if (core != null && closed == null) {
            HubCore closing = core;
            closed = core.close();
            world.schedule(config.closeTimeout().toNanos(), () -> {
                if (core == closing) {
                    crashed = true;
                    stop(true);
                }
            });
        }
    }

    boolean isSteady() {
        return core != null && closed == null;
    }

    CompletableFuture<Status> status() {
        return core.status();
    }

    Status awaitStatus() {
        CompletableFuture<Status> status = status();
        world.runUntil("the hub answers", status::isDone);
        return status.join();
    }

    /** Closes the hub, and returns what it could not deliver. */
    List<Delivering.Undelivered> closeAndCount() {
        world.runUntil("the hub has closed", core.close()::isDone);
        CompletableFuture<List<Delivering.Undelivered>> undelivered = core.undelivered();
        world.runUntil("the hub has counted", undelivered::isDone);
        return undelivered.join();
    }

    private boolean mayLoseEvents() {
        return store.losesPower && !config.store().orElseThrow().syncPeriod().isZero();
    }

    private static List<Rule> rulesWith(Rule subscribe) {
        return List.of(
                Rule.publish("user:sim", "[!d]*"),
                subscribe,
                Rule.status("*"),
                Rule.serve("*", "*"),
                Rule.bridge("*", "*"),
                Rule.group("*", "*"));
    }

    private void stop(boolean gracefully) {
        logs.get(logEpoch()).addAll(tap.fresh());
        restarted = true;
        reader.dead = true;
        writer.dead = true;
        core = null;
        closed = null;
        if (store != null) {
            store.stop(gracefully);
        }
        world.schedule(world.skewed(1_000_000_000), this::start);
    }

    private void start() {
        reader = world.newLoop();
        writer = world.newLoop();
        blocksOut = 0;
        Memory lasting = size -> new Memory.Block(ByteBuffer.allocate(size), () -> {});
        Memory counted = size -> {
            blocksOut++;
            return new Memory.Block(ByteBuffer.allocate(size), () -> blocksOut--);
        };
        epoch++;
        if (store != null) {
            store.heal();
        }
        core = new HubCore(
                config,
                epoch,
                new HubCore.Platform(reader, writer, "sim", lasting, counted, Runnable::run, logLane),
                store == null ? null : store.open(config, epoch, this::crash));
        LogTap before = tap;
        tap = new LogTap(core);
        if (logs.putIfAbsent(logEpoch(), new ArrayList<>()) != null && !mayLoseEvents()) {
            assertThat(tap.position()).as("the end of the recovered log").isGreaterThanOrEqualTo(before.position());
            logs.get(logEpoch()).addAll(before.freshBefore(tap.position()));
        }
    }
}
