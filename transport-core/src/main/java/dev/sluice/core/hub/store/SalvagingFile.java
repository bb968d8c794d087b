package dev.sluice.core.hub.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * A segment for reading, in which what the disk has lost looks like any other damage: a page that cannot be read is
 * zeros, and a file that has gone is empty. Only checksums tell such bytes from good ones.
 */
final class SalvagingFile implements Disk.Source {
    private static final int PAGE = 4096;

    private final Disk.@Nullable Source file;

    SalvagingFile(Disk disk, String name) throws IOException {
        this.file = openIfPresent(disk, name);
    }

    @Override
    public long size() throws IOException {
        return file == null ? 0 : file.size();
    }

    @Override
    public void read(ByteBuffer target, long offset) {
        int start = target.position();
        if (tryRead(target, offset)) {
            return;
        }
        for (int at = start, step; at < target.limit(); at += step) {
            long from = offset + at - start;
            step = (int) Math.min(target.limit() - at, PAGE - from % PAGE);
            if (!tryRead(target.slice(at, step), from)) {
                target.put(at, new byte[step]);
            }
        }
        target.position(target.limit());
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private boolean tryRead(ByteBuffer target, long offset) {
        try {
            if (file != null) {
                file.read(target, offset);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static Disk.@Nullable Source openIfPresent(Disk disk, String name) throws IOException {
        try {
            return disk.read(name);
        } catch (NoSuchFileException gone) {
            return null;
        }
    }
}
