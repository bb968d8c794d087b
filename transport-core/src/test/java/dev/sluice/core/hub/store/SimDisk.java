package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A directory in memory that promises no more than POSIX does. A power cut keeps any part of what was not synced, a
 * failed write may have written some bytes, and a failed sync drops dirty pages while still showing them.
 */
public final class SimDisk implements Disk {
    private static final int SECTOR = 512;

    private final Random random;
    private final List<Consumer<Map<String, Inode>>> unsyncedNames = new ArrayList<>();
    private Map<String, Inode> names = new TreeMap<>();
    private Map<String, Inode> durableNames = new TreeMap<>();
    private long calls;
    private long failAt = -1;
    private long dieAt = -1;
    private long capacity = Long.MAX_VALUE;
    private long bytesRead;
    private long syncsFailed;
    private int openFiles;
    private boolean locked;
    private boolean dead;

    /** Ends the process in the middle of a call. Nothing may catch it but the test. */
    public static final class Death extends Error {
        private static final long serialVersionUID = 1;

        Death() {
            super(null, null, false, false);
        }
    }

    public SimDisk(Random random) {
        this.random = random;
    }

    /** Makes the call that comes after this many others fail. */
    public void failAfter(long count) {
        failAt = calls + count;
    }

    /** Makes the process die at the call that comes after this many others. */
    public void dieAfter(long count) {
        dieAt = calls + count;
    }

    /** Makes writes fail that would take the files over this many bytes. */
    public void limitTo(long bytes) {
        capacity = bytes;
    }

    /** The process has ended, and the system keeps its cache. */
    public void kill() {
        failAt = -1;
        dieAt = -1;
        openFiles = 0;
        locked = false;
        dead = false;
    }

    /** The machine has stopped, with any part of its unsynced work done. */
    public void cutPower() {
        kill();
        unsyncedNames.stream().filter(change -> random.nextBoolean()).forEach(change -> change.accept(durableNames));
        unsyncedNames.clear();
        names = new TreeMap<>(durableNames);
        for (Inode inode : names.values()) {
            inode.keepSome();
            inode.cached = inode.durable.copy();
        }
    }

    public long used() {
        return names.values().stream().mapToLong(inode -> inode.cached.size).sum();
    }

    long calls() {
        return calls;
    }

    long bytesRead() {
        return bytesRead;
    }

    long syncsFailed() {
        return syncsFailed;
    }

    boolean isReleased() {
        return openFiles == 0 && !locked;
    }

    List<String> segments() {
        return names.keySet().stream().filter(Names::isSegment).toList();
    }

    byte[] contentOf(String name) {
        Content content = Objects.requireNonNull(names.get(name)).cached;
        return Arrays.copyOf(content.bytes, content.size);
    }

    /** Puts a file there for good, as an operator or a failing disk might. */
    void plant(String name, byte[] bytes) {
        var inode = new Inode();
        inode.cached.write(0, bytes);
        inode.durable.write(0, bytes);
        names.put(name, inode);
        durableNames.put(name, inode);
    }

    void remove(String name) {
        names.remove(name);
        durableNames.remove(name);
    }

    /** Makes every read fail that touches this offset of a file. */
    void spoil(String name, long offset) {
        Objects.requireNonNull(names.get(name)).badOffset = offset;
    }

    @Override
    public String describe() {
        return "\"sim\"";
    }

    @Override
    public List<String> list() throws IOException {
        call();
        return List.copyOf(names.keySet());
    }

    @Override
    public void lock() throws IOException {
        call();
        assertThat(locked).isFalse();
        locked = true;
    }

    @Override
    public void unlock() {
        locked = false;
    }

    @Override
    public Source read(String name) throws IOException {
        call();
        Inode inode = names.get(name);
        if (inode == null) {
            throw new NoSuchFileException(name);
        }
        return new Handle(inode);
    }

    @Override
    public File write(String name) throws IOException {
        call();
        Inode inode = names.getOrDefault(name, new Inode());
        if (!names.containsKey(name)) {
            change(map -> map.put(name, inode));
        }
        return new Handle(inode);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        boolean fails = isFailing();
        Inode inode = Objects.requireNonNull(names.get(from));
        if (!fails || random.nextBoolean()) {
            change(map -> {
                map.remove(from, inode);
                map.put(to, inode);
            });
        }
        throwIf(fails);
    }

    @Override
    public void delete(String name) throws IOException {
        call();
        change(map -> map.remove(name));
    }

    @Override
    public void sync() throws IOException {
        boolean fails = isFailing();
        syncsFailed += fails ? 1 : 0;
        throwIf(fails);
        unsyncedNames.clear();
        durableNames = new TreeMap<>(names);
    }

    private void change(Consumer<Map<String, Inode>> change) {
        change.accept(names);
        unsyncedNames.add(change);
    }

    private void call() throws IOException {
        throwIf(isFailing());
    }

    private boolean isFailing() {
        dead |= calls == dieAt;
        if (dead) {
            throw new Death();
        }
        return calls++ == failAt;
    }

    private static void throwIf(boolean fails) throws IOException {
        if (fails) {
            throw new IOException("Input/output error");
        }
    }

    private static final class Content {
        byte[] bytes = new byte[0];
        int size;

        void write(int offset, byte[] data) {
            resize(Math.max(size, offset + data.length));
            System.arraycopy(data, 0, bytes, offset, data.length);
        }

        void resize(int newSize) {
            bytes = newSize > bytes.length ? Arrays.copyOf(bytes, 2 * newSize) : bytes;
            Arrays.fill(bytes, Math.min(size, newSize), size, (byte) 0);
            size = newSize;
        }

        Content copy() {
            var copy = new Content();
            copy.write(0, Arrays.copyOf(bytes, size));
            return copy;
        }
    }

    private final class Inode {
        final List<Consumer<Content>> unsynced = new ArrayList<>();
        final Content durable = new Content();
        Content cached = new Content();
        long badOffset = -1;

        void change(Consumer<Content> change) {
            change.accept(cached);
            unsynced.add(change);
        }

        /** Sometimes none, sometimes all, and mostly some. */
        void keepSome() {
            int quarters = random.nextInt(5);
            unsynced.stream().filter(change -> random.nextInt(4) < quarters).forEach(change -> change.accept(durable));
            unsynced.clear();
        }
    }

    private final class Handle implements File {
        private final Inode inode;

        Handle(Inode inode) {
            this.inode = inode;
            openFiles++;
        }

        @Override
        public long size() throws IOException {
            call();
            return inode.cached.size;
        }

        @Override
        public void read(ByteBuffer target, long offset) throws IOException {
            call();
            int length = (int) Math.min(target.remaining(), inode.cached.size - offset);
            throwIf(inode.badOffset >= offset && inode.badOffset < offset + length);
            if (length > 0) {
                target.put(inode.cached.bytes, (int) offset, length);
                bytesRead += length;
            }
        }

        @Override
        public void write(ByteBuffer source, long offset) throws IOException {
            boolean fails = isFailing();
            long room = Math.max(0, capacity - used()) + (inode.cached.size - offset);
            int length = (int) Math.min(
                    fails ? random.nextInt(source.remaining()) : source.remaining(), room < 0 ? Long.MAX_VALUE : room);
            for (int at = (int) offset, end = at + length; at < end; ) {
                int start = at;
                byte[] sector = new byte[Math.min(end - at, SECTOR - at % SECTOR)];
                source.get(sector);
                inode.change(content -> content.write(start, sector));
                at += sector.length;
            }
            throwIf(fails);
            if (source.hasRemaining()) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            call();
            inode.change(content -> content.resize((int) Math.min(size, content.size)));
        }

        @Override
        public void sync() throws IOException {
            boolean fails = isFailing();
            if (fails) {
                syncsFailed++;
                inode.keepSome();
            }
            throwIf(fails);
            inode.unsynced.forEach(change -> change.accept(inode.durable));
            inode.unsynced.clear();
        }

        @Override
        public void close() throws IOException {
            openFiles--;
            call();
        }
    }
}
