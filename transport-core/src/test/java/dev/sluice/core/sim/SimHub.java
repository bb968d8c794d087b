package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Rule;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.hub.HubCore;
import dev.sluice.core.hub.LogTap;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Memory;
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
    long epoch;
    boolean crashed;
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
        this.world = world;
        this.logLane = logLane;

        var settings = new Settings(
                Map.of("logSize", "" + logSize, "maxEventSize", "" + logSize / world.pick(List.of(4, 16, 64))));
        config = HubConfig.of(
                settings, List.of(Rule.publish("user:sim", "[!d]*"), Rule.subscribe("*", "*"), Rule.status("*")));
        start();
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
            logs.get(epoch).addAll(tap.fresh());
            if (closed != null && closed.isDone()) {
                assertThat(blocksOut)
                        .as("blocks of half-sent events after the close")
                        .isZero();
                stop();
            }
        }
    }

    void crash() {
        if (core != null) {
            stop();
        }
    }

    void close() {
        if (core != null && closed == null) {
            HubCore closing = core;
            closed = core.close();
            world.schedule(config.closeTimeout().toNanos(), () -> {
                if (core == closing) {
                    stop();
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

    private void stop() {
        crashed = true;
        reader.dead = true;
        writer.dead = true;
        core = null;
        closed = null;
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
        core = new HubCore(
                config, ++epoch, new HubCore.Platform(reader, writer, "sim", lasting, counted, Runnable::run, logLane));
        tap = new LogTap(core);
        logs.put(epoch, new ArrayList<>());
    }
}
