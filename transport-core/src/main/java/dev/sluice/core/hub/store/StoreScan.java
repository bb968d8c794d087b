package dev.sluice.core.hub.store;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads all of a stopped store, as a hub would after recovering it, and changes nothing. */
public final class StoreScan {
    /** The version of the format. */
    public static final int VERSION = Header.VERSION;

    private final Disk disk;
    private final Visitor visitor;
    private final ByteBuffer window = ByteBuffer.allocate(RecordReader.BUFFER_SIZE);
    private long epoch;
    private long position;
    private long bytesBefore;

    /** What a scan tells its owner, in the order of the log. */
    public interface Visitor {
        /** Takes an event's envelope and the epoch of its cursor, and says whether to go on. */
        boolean onEvent(byte[] envelope, long epoch);

        /** Is told that events are lost here, and says whether to go on. */
        boolean onLoss();

        /** Is told of damage, which need not have cost an event. */
        void onDamage(String file, long offset, String description);

        /** Is told how far the scan has come. */
        void onProgress(long bytesRead, long bytesInAll);
    }

    /**
     * What the files add up to.
     *
     * @param tornBytes the end of the last segment that a hub would cut off
     */
    public record Totals(int segments, long bytes, long tornBytes) {}

    private StoreScan(Disk disk, Visitor visitor) {
        this.disk = disk;
        this.visitor = visitor;
    }

    /** Scans a store, or throws a {@link SluiceException}. */
    public static Totals run(Path directory, Visitor visitor) {
        var disk = new FileDisk(directory);
        try (Closeable lock = disk::unlock) {
            disk.lockForReading();
            return new StoreScan(disk, visitor).scan();
        } catch (IOException e) {
            Reason reason = e instanceof AccessDeniedException
                    ? Reason.DENIED
                    : Files.isDirectory(directory) ? Reason.FAILED : Reason.MALFORMED;
            throw new SluiceException(
                    reason,
                    "cannot read the store " + disk.describe() + ": " + Causes.of(e)
                            + "; check the path, its permissions and the disk",
                    e);
        }
    }

    private Totals scan() throws IOException {
        Survey survey = Survey.of(disk);
        Identity identity = survey.identity();
        if (identity == null) {
            throw new SluiceException(
                    Reason.MALFORMED,
                    "there is no store in " + disk.describe() + "; name the directory of a hub's store setting");
        }
        if (!survey.idIntact()) {
            visitor.onDamage(Names.ID, 0, "the file is missing or damaged, and a hub writes it anew");
        }
        survey.damagedHeaders().forEach(name -> visitor.onDamage(name, 0, "the header is damaged"));
        List<Segment> segments = survey.segments();
        Recovery recovery = Recovery.of(disk, identity, segments, window);
        long bytes = segments.stream().mapToLong(Segment::size).sum();
        epoch = recovery.epoch;
        position = segments.isEmpty() ? 0 : segments.get(0).first();
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            boolean last = i + 1 == segments.size();
            try (Disk.Source file = new SalvagingFile(disk, segment.name())) {
                var records = new RecordReader(file, identity.markerOf(segment.first()), window);
                long end = last ? recovery.position : segments.get(i + 1).first();
                if (!scan(records, segment.name(), last ? recovery.kept : segment.size(), end, bytes)) {
                    break;
                }
            }
            bytesBefore += segment.size();
            visitor.onProgress(bytesBefore, bytes);
        }
        long torn = segments.isEmpty() ? 0 : segments.get(segments.size() - 1).size() - recovery.kept;
        return new Totals(segments.size(), bytes, torn);
    }

    private boolean scan(RecordReader records, String name, long kept, long end, long bytes) throws IOException {
        boolean explained = false;
        for (long told = 0; records.end() < kept; ) {
            boolean found = records.next() && records.offset() < kept;
            if (records.skipped() > 0) {
                explained = true;
                visitor.onDamage(name, records.offset() - records.skipped(), records.skipped() + " bytes are damaged");
            }
            if (found && records.type() == Records.EVENT) {
                ByteBuffer envelope = ByteBuffer.allocate(records.length());
                records.copyBody(envelope);
                boolean follows = records.eventEnd() - records.length() == position;
                position = records.eventEnd();
                explained = false;
                if (!(follows || visitor.onLoss()) || !visitor.onEvent(envelope.array(), epoch)) {
                    return false;
                }
            }
            if (records.end() - told >= 1 << 20) {
                told = records.end();
                visitor.onProgress(bytesBefore + told, bytes);
            }
        }
        long missing = end - position;
        position = end;
        if (missing > 0 && !explained) {
            visitor.onDamage(
                    name,
                    kept,
                    missing + " bytes of events are missing: the file is cut short, or the next segment is gone");
        }
        return missing <= 0 || visitor.onLoss();
    }
}
