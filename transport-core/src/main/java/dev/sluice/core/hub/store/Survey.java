package dev.sluice.core.hub.store;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a directory holds, going by its names and headers. Taking a survey changes nothing.
 *
 * @param identity null if there is no store yet
 * @param idIntact whether the file {@code store.id} has that identity
 * @param segments oldest first
 * @param damagedHeaders the names of the segments whose headers cannot be read
 */
record Survey(@Nullable Identity identity, boolean idIntact, List<Segment> segments, List<String> damagedHeaders) {
    /** Throws a {@link SluiceException} for someone else's files or a newer format. */
    static Survey of(Disk disk) throws IOException {
        List<String> names = disk.list().stream().sorted().toList();
        Header id = names.contains(Names.ID) ? headerOf(disk, Names.ID) : null;
        Identity identity = id != null ? id.identity() : null;
        var segments = new ArrayDeque<Segment>();
        var damaged = new ArrayList<String>();
        long latestBefore = Long.MAX_VALUE;
        for (int i = names.size() - 1; i >= 0; i--) {
            String name = names.get(i);
            if (!Names.isSegment(name)) {
                continue;
            }
            // The disk may have lost the first page, or another hub's retention may just have deleted the file.
            try (Disk.Source file = new SalvagingFile(disk, name)) {
                Header header = Header.read(file, where(disk, name));
                if (header == null) {
                    damaged.add(0, name);
                } else {
                    identity = identity != null ? identity : header.identity();
                    if (!header.identity().equals(identity) || header.first() != Names.firstOf(name)) {
                        throw new SluiceException(
                                Reason.MALFORMED,
                                where(disk, name) + " was renamed, or belongs to another store; move it away");
                    }
                    latestBefore = header.latestBefore();
                }
                segments.addFirst(new Segment(Names.firstOf(name), latestBefore, file.size()));
            }
        }
        if (identity == null) {
            requireEmpty(disk, names);
        }
        return new Survey(identity, id != null, List.copyOf(segments), damaged);
    }

    private static @Nullable Header headerOf(Disk disk, String name) throws IOException {
        try (Disk.Source file = disk.read(name)) {
            return Header.read(file, where(disk, name));
        }
    }

    private static void requireEmpty(Disk disk, List<String> names) {
        for (String name : names) {
            if (!Names.isHarmless(name)) {
                throw new SluiceException(
                        Reason.MALFORMED,
                        disk.describe() + " is not a Sluice store, and holds someone else's file " + Text.quote(name)
                                + "; name a store, or a new or empty directory");
            }
        }
    }

    private static String where(Disk disk, String name) {
        return "the file " + name + " in the store " + disk.describe();
    }
}
