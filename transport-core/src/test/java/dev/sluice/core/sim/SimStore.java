package dev.sluice.core.sim;

import dev.sluice.core.hub.HubStore;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.hub.store.SimDisk;
import dev.sluice.core.hub.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A simulated hub's store: a disk that outlives each run, and the two threads of the present one. */
final class SimStore {
    final SimDisk disk;
    final List<String> warnings = new ArrayList<>();

    /** Whether a crash also takes what was not synced. */
    boolean losesPower;

    /** Whether a file call has failed, or the disk has been full. */
    boolean hadFault;

    private final World world;
    private SimLoop writing;
    private SimLoop reading;
    private HubStore open;

    SimStore(World world) {
        this.world = world;
        this.disk = new SimDisk(world.random);
    }

    /** Opens the store. The last argument is run when the hub's process dies of its disk. */
    HubStore open(HubConfig config, long epoch, Runnable crash) {
        writing = world.newLoop();
        reading = world.newLoop();
        writing.onDeath = crash;
        reading.onDeath = crash;
        var platform = new Store.Platform(disk, writing, reading, ByteBuffer::allocate, world.random);
        writing.run(() -> open = new HubStore(config, epoch, platform, warnings::add, failure -> crash.run()));
        return open;
    }

    /** Ends the run, with or without closing the store. */
    void stop(boolean gracefully) {
        writing.onDeath = () -> {};
        if (gracefully) {
            writing.run(open::close);
        }
        writing.dead = true;
        reading.dead = true;
        disk.limitTo(Long.MAX_VALUE);
        if (losesPower) {
            disk.cutPower();
        } else {
            disk.kill();
        }
    }

    void failACallSoon() {
        hadFault = true;
        disk.failAfter(world.skewed(50) - 1L);
    }

    void fillForAWhile() {
        hadFault = true;
        disk.limitTo(disk.used() + world.skewed(100_000));
        world.schedule(world.skewed(2_000_000_000), () -> disk.limitTo(Long.MAX_VALUE));
    }

    /** Calls off the faults that are still to come. */
    void heal() {
        disk.failAfter(Integer.MIN_VALUE);
        disk.dieAfter(Integer.MIN_VALUE);
    }
}
