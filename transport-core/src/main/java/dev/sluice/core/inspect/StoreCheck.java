package dev.sluice.core.inspect;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.core.hub.store.StoreScan;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.GapRecord;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Checks a stopped hub's store, and hands out its events. */
public final class StoreCheck {
    private StoreCheck() {}

    /** What a check tells its caller as it goes. */
    public interface Listener {
        /** Takes each event, or the gap where some are lost, in order. False stops the check. */
        default boolean onDelivery(Delivery delivery) {
            return true;
        }

        /** Is told how far the check has come, about once for each MiB. */
        default void onProgress(long bytesRead, long bytesInAll) {}
    }

    /**
     * What a check found, up to where it stopped.
     *
     * @param version the format's
     * @param bytes what the segments take
     * @param events how many are intact
     * @param oldest the time of the first of them
     * @param newest the time of the last
     * @param tornBytes an unsynced tail that the next start cuts off, which is no damage
     */
    public record Report(
            int version,
            int segments,
            long bytes,
            long events,
            Optional<Instant> oldest,
            Optional<Instant> newest,
            long tornBytes,
            List<Damage> damage) {}

    /**
     * Bytes that are not as they were written.
     *
     * @param file the file's name; for a missing segment, that of the one before it
     */
    public record Damage(String file, long offset, String description) {}

    /**
     * Reads a whole store and changes nothing. No hub can start on it meanwhile.
     *
     * @throws dev.sluice.SluiceException with {@code CANNOT_BIND} if a hub has it, {@code MALFORMED} if it is no store,
     *     {@code UNSUPPORTED} for a newer format, and {@code DENIED} or {@code FAILED} if it cannot be read
     */
    public static Report run(Path directory, Listener listener) {
        var tally = new Tally(listener);
        StoreScan.Totals totals = StoreScan.run(directory, tally);
        return new Report(
                StoreScan.VERSION,
                totals.segments(),
                totals.bytes(),
                tally.events,
                Optional.ofNullable(tally.first).map(Event::time),
                Optional.ofNullable(tally.last).map(Event::time),
                totals.tornBytes(),
                List.copyOf(tally.damage));
    }

    private static final class Tally implements StoreScan.Visitor {
        final List<Damage> damage = new ArrayList<>();
        long events;

        @Nullable
        Event first;

        @Nullable
        Event last;

        private final Listener listener;

        Tally(Listener listener) {
            this.listener = listener;
        }

        @Override
        public boolean onEvent(byte[] envelope, long epoch) {
            int tagAt = Envelope.tagOffset(ByteBuffer.wrap(envelope).getLong());
            if (GapRecord.isGap(envelope[tagAt])) {
                return listener.onDelivery(GapRecord.toGap(envelope, tagAt));
            }
            var event = new StoredEvent(envelope, epoch);
            first = events++ == 0 ? event : first;
            last = event;
            return listener.onDelivery(event);
        }

        @Override
        public boolean onLoss() {
            return listener.onDelivery(new Gap(Gap.Cause.UNREADABLE, OptionalLong.empty()));
        }

        @Override
        public void onDamage(String file, long offset, String description) {
            damage.add(new Damage(file, offset, description));
        }

        @Override
        public void onProgress(long bytesRead, long bytesInAll) {
            listener.onProgress(bytesRead, bytesInAll);
        }
    }
}
