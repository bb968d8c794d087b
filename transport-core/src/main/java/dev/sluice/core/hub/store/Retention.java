package dev.sluice.core.hub.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes the oldest segments, for size and for age. It belongs to the writing thread, but for {@link #keepFrom}. */
final class Retention {
    /** A segment is closed when its first event has this part of {@code storeAge}, so that none outlives that by more. */
    private static final int AGE_PARTS = 8;

    private final Parts parts;
    private final Catalog catalog;
    private final SegmentWriter writer;
    private final ByteBuffer window;
    private final long maxAge;
    private volatile long keptFrom = Long.MAX_VALUE;

    /** A segment that readers no longer see, and whose file is still to be deleted. */
    private @Nullable Segment dropped;

    private long oldestKnownFor = -1;
    private long openedKnownFor = -1;
    private long openedMillis;

    Retention(Parts parts, SegmentWriter writer, ByteBuffer window) {
        this.parts = parts;
        this.catalog = parts.catalog();
        this.writer = writer;
        this.window = window;
        this.maxAge = parts.config().age().toMillis();
    }

    /** Spares the events from a position on, but for their age. Says whether that frees a segment that is due. */
    boolean keepFrom(long position) {
        keptFrom = position;
        return isOverSize(catalog.segments());
    }

    /** Deletes what is due. Returns the milliseconds until age makes more due, or {@code Long.MAX_VALUE}. */
    long apply(long nowMillis) throws IOException {
        // Deleting comes first, since a roll needs room.
        deleteDue(nowMillis);
        if (untilRoll(nowMillis) <= 0) {
            writer.roll();
            deleteDue(nowMillis);
        }
        if (oldestKnownFor != catalog.oldest()) {
            long millis = firstMillis(catalog.oldest());
            catalog.setOldestMillis(millis);
            oldestKnownFor = millis != 0 ? catalog.oldest() : -1;
        }
        return Math.min(untilRoll(nowMillis), untilExpiry(nowMillis));
    }

    private void deleteDue(long nowMillis) throws IOException {
        while (dropped != null || isOverSize(catalog.segments()) || untilExpiry(nowMillis) <= 0) {
            // Readers must learn first, or they would take the missing file for damage.
            Segment oldest = dropped != null ? dropped : catalog.removeOldest();
            dropped = oldest;
            parts.disk().delete(oldest.name());
            // One at a time, or a power cut could bring back an older segment and not a newer one.
            parts.syncs().run(parts.disk()::sync);
            dropped = null;
        }
    }

    private boolean isOverSize(List<Segment> segments) {
        return catalog.used() > parts.config().size()
                && segments.size() > 1
                && segments.get(1).first() <= keptFrom;
    }

    private long untilExpiry(long nowMillis) {
        List<Segment> segments = catalog.segments();
        return maxAge == 0 || segments.size() < 2
                ? Long.MAX_VALUE
                : segments.get(1).latestBefore() - nowMillis + maxAge;
    }

    private long untilRoll(long nowMillis) throws IOException {
        if (maxAge == 0 || !writer.hasEvents()) {
            return Long.MAX_VALUE;
        }
        if (openedKnownFor != writer.first()) {
            openedMillis = Math.min(nowMillis, firstMillis(writer.first()));
            openedKnownFor = writer.first();
        }
        return openedMillis - nowMillis + maxAge / AGE_PARTS;
    }

    /** The time of the first intact event from a segment on, or zero. */
    private long firstMillis(long first) throws IOException {
        for (Segment segment : catalog.segments()) {
            if (segment.first() < first || (segment.first() == writer.first() && !writer.hasEvents())) {
                continue;
            }
            try (Disk.Source file = new SalvagingFile(parts.disk(), segment.name())) {
                var records = new RecordReader(file, parts.identity().markerOf(segment.first()), window);
                if (records.next(Records.EVENT)) {
                    return records.eventMillis();
                }
            }
        }
        return 0;
    }
}
