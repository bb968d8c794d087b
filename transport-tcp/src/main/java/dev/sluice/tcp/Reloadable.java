package dev.sluice.tcp;

import dev.sluice.tls.PemFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The last good value of some files. It looks at their attributes rather than watch them, which follows any swap of
 * symbolic links and works on every file system. Its owner's lock guards it.
 */
final class Reloadable<T> {
    /** A file's time may be this coarse, so a younger file can change again without a sign. */
    private static final long SETTLING_MILLIS = 2000;

    private final List<PemFile> files;
    private final Supplier<T> reader;
    private T value;
    private List<Stamp> alreadyRead;
    private @Nullable String toldFault;

    /** Reads the files. The reader throws an {@link IllegalArgumentException} for a fault, which is passed on here. */
    Reloadable(List<PemFile> files, Supplier<T> reader) {
        this.files = files;
        this.reader = reader;
        this.alreadyRead = ifSettled(stamps());
        this.value = reader.get();
    }

    T get() {
        return value;
    }

    /**
     * Reads the files if they have changed, and says whether the value has. A fault is logged once.
     *
     * @param onChanged puts a new value to use, before the log says that it is
     */
    boolean refresh(Logger log, Runnable onChanged) {
        List<Stamp> stamps = stamps();
        if (stamps.equals(alreadyRead) || stamps.stream().anyMatch(Stamp::pipe)) {
            return false;
        }
        alreadyRead = ifSettled(stamps);
        T last = value;
        try {
            value = reader.get();
        } catch (IllegalArgumentException fault) {
            if (fault instanceof PemFile.Unreadable) {
                alreadyRead = List.of();
            }
            if (!String.valueOf(fault.getMessage()).equals(toldFault)) {
                toldFault = fault.getMessage();
                log.warn("Keeping the TLS files as they were last read, since {}", toldFault);
            }
            return false;
        }
        boolean changed = !value.equals(last);
        if (changed) {
            onChanged.run();
        }
        if (changed || toldFault != null) {
            log.info("Reloaded {}: {}", files.get(0), value);
        }
        toldFault = null;
        return changed;
    }

    private List<Stamp> stamps() {
        return files.stream().map(Stamp::of).toList();
    }

    private static List<Stamp> ifSettled(List<Stamp> stamps) {
        long now = System.currentTimeMillis();
        return stamps.stream().allMatch(stamp -> Math.abs(now - stamp.modified.toMillis()) > SETTLING_MILLIS)
                ? stamps
                : List.of();
    }

    /**
     * What tells one version of a file from the next.
     *
     * @param pipe whether it is a pipe or a device, which gives its text only once
     */
    private record Stamp(@Nullable Object inode, long size, FileTime modified, boolean pipe) {
        static Stamp of(PemFile file) {
            try {
                BasicFileAttributes found = Files.readAttributes(Path.of(file.path()), BasicFileAttributes.class);
                return new Stamp(found.fileKey(), found.size(), found.lastModifiedTime(), found.isOther());
            } catch (IOException | InvalidPathException readingWillSayWhy) {
                return new Stamp(null, -1, FileTime.fromMillis(0), false);
            }
        }
    }
}
