package dev.sluice.core.hub.store;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.core.io.Loop;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An open store. Its methods may be called from any thread, unless they say otherwise. */
public final class Store {
    private final Parts parts;
    private final Platform platform;
    private final Map<Long, Long> epochEnds;
    private final Map<StateKey, byte[]> recovered;
    private final SegmentWriter segments;
    private final Retention retention;
    private final StoreWriter writer;
    private final StoreReader reader;

    /**
     * What a store runs on.
     *
     * @param writing the thread that writes, whose tasks may block
     * @param reading the thread that reads, likewise
     * @param buffers gives buffers that stay valid until both threads have ended
     * @param random must be unpredictable
     */
    public record Platform(
            Disk disk, Loop writing, Loop reading, IntFunction<ByteBuffer> buffers, RandomGenerator random) {}

    /** What a store tells its hub, on either of its threads. */
    public interface Listener {
        /** More is stored, or an obstacle has come or gone. */
        void onProgress();

        /** There is a line for the log. */
        void onWarning(String line);

        /** A sync has failed, and the store writes no more. */
        void onFailure(SluiceException cause);
    }

    private Store(Parts parts, Platform platform, long epoch, int maxEventSize, EventSource events) throws IOException {
        ByteBuffer window = platform.buffers().apply(RecordReader.BUFFER_SIZE);
        List<Segment> found = parts.catalog().segments();
        Recovery recovery = Recovery.of(parts.disk(), parts.identity(), found, window);
        this.parts = parts;
        this.platform = platform;
        this.epochEnds = recovery.state.epochEnds();
        this.recovered = recovery.state.values();
        this.segments =
                new SegmentWriter(parts, recovery, epoch, platform.buffers().apply(RecordWriter.BUFFER_SIZE));
        this.retention = new Retention(parts, segments, window);
        this.writer = new StoreWriter(parts, platform.writing(), events, segments, retention, recovery.position);
        this.reader = new StoreReader(
                parts, platform.buffers().apply(RecordReader.BUFFER_SIZE), platform.reading()::nanoTime, maxEventSize);
        try {
            if (!found.isEmpty()) {
                Segment last = found.get(found.size() - 1);
                segments.reopen(last, recovery, window);
                recovery.report(last, parts.listener()::onWarning);
            }
            writer.start();
        } catch (IOException | SyncFailure e) {
            try (Closeable file = segments::close) {
                throw e;
            }
        }
    }

    /**
     * Opens or creates a store, and recovers it. Only the writing thread may call.
     *
     * @param epoch names this run of the hub
     * @param events has the events that are submitted, until they are stored
     * @throws SluiceException with {@code CANNOT_BIND} if the directory cannot be used
     */
    public static Store open(
            StoreConfig config,
            Platform platform,
            long epoch,
            int maxEventSize,
            EventSource events,
            Listener listener) {
        Disk disk = platform.disk();
        try {
            // A directory that is refused must stay untouched, and the lock is a file.
            Survey.of(disk);
            try {
                disk.lock();
                return new Store(prepare(config, platform, listener), platform, epoch, maxEventSize, events);
            } catch (IOException | RuntimeException e) {
                try (Closeable lock = disk::unlock) {
                    throw e;
                }
            }
        } catch (IOException e) {
            throw cannotOpen(disk, Causes.of(e), e);
        } catch (SyncFailure e) {
            throw cannotOpen(disk, "syncing failed: " + e.getMessage(), e);
        } catch (SluiceException e) {
            throw new SluiceException(Reason.CANNOT_BIND, String.valueOf(e.getMessage()));
        }
    }

    /** What names the hub to its clients in every run. */
    public long hubId() {
        return parts.identity().hubId();
    }

    /** The state that earlier runs left. */
    public Map<StateKey, byte[]> recovered() {
        return recovered;
    }

    /** Where an earlier run ended, or -1 if the store does not know that epoch. */
    public long endOf(long epoch) {
        return epochEnds.getOrDefault(epoch, -1L);
    }

    /**
     * Has the events up to a position stored, atomically with changes of state. One thread at a time may call.
     *
     * @param changes new values; an empty one deletes its key
     * @return the submission's ticket, which is higher than all before it
     */
    public long submit(long position, Map<StateKey, byte[]> changes) {
        return writer.submit(position, changes);
    }

    /** Has changes of state stored after all that was submitted so far, and returns their ticket. */
    public long submit(Map<StateKey, byte[]> changes) {
        return writer.submit(0, changes);
    }

    /** The position up to which events are stored. */
    public long stored() {
        return writer.storedPosition();
    }

    /** The ticket of the last submission that is stored, or zero. */
    public long storedTicket() {
        return writer.storedTicket();
    }

    /** Why nothing can be stored just now, or null. */
    public @Nullable SluiceException obstacle() {
        return writer.obstacle();
    }

    /** The position of the oldest event. */
    public long oldest() {
        return parts.catalog().oldest();
    }

    /** About how many bytes of events it holds when it is full, going by what it holds now. */
    public long reach() {
        double share =
                (double) (stored() - oldest()) / Math.max(1, parts.catalog().used());
        return (long) (Math.min(1, share) * parts.config().size());
    }

    /** Keeps the events from a position on, even beyond {@code storeSize}, but not beyond {@code storeAge}. */
    public void keepFrom(long position) {
        if (retention.keepFrom(position)) {
            writer.wake();
        }
    }

    /** Runs a job on the reading thread. */
    public void read(Consumer<StoreReader> job) {
        platform.reading().execute(() -> job.accept(reader));
    }

    /** Its figures for the status. */
    public Status.Store status() {
        long oldest = parts.catalog().oldestMillis();
        Syncs syncs = parts.syncs();
        return new Status.Store(
                parts.config().size(),
                parts.catalog().used(),
                oldest == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(oldest)),
                obstacle() != null,
                parts.config().syncPeriod(),
                syncs.count(),
                syncs.mean(),
                syncs.longest());
    }

    /** Stores and syncs what was submitted, if it can, and unlocks the directory. Only the writing thread may call. */
    public void close() {
        try (Closeable lock = parts.disk()::unlock;
                Closeable file = segments::close) {
            writer.finish();
        } catch (IOException e) {
            parts.listener().onWarning("Closing the store " + parts.disk().describe() + " failed: " + Causes.of(e));
        }
    }

    private static Parts prepare(StoreConfig config, Platform platform, Listener listener) throws IOException {
        Disk disk = platform.disk();
        var syncs = new Syncs(platform.writing()::nanoTime);
        Survey survey = Survey.of(disk);
        Identity identity = Objects.requireNonNullElseGet(
                survey.identity(),
                () -> new Identity(
                        platform.random().nextLong() | 1, platform.random().nextLong()));
        disk.delete(Names.UNFINISHED);
        if (!survey.idIntact()) {
            try (Disk.File file = disk.write(Names.UNFINISHED)) {
                file.write(new Header(identity, 0, 0).bytes(), 0);
                syncs.run(file::sync);
            }
            disk.rename(Names.UNFINISHED, Names.ID);
        }
        // The last run may have died between a rename and this sync.
        syncs.run(disk::sync);
        for (String name : survey.damagedHeaders()) {
            listener.onWarning("The header of " + name + " in the store " + disk.describe() + " is damaged");
        }
        return new Parts(config, disk, identity, new Catalog(survey.segments()), syncs, listener);
    }

    private static SluiceException cannotOpen(Disk disk, String why, Exception cause) {
        return new SluiceException(
                Reason.CANNOT_BIND,
                "cannot open the store " + disk.describe() + ": " + why
                        + "; check the path, its permissions and the disk",
                cause);
    }
}
