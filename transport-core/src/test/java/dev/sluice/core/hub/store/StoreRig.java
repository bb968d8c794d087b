package dev.sluice.core.hub.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.core.wire.Envelope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Stands in for a hub: numbers its events, submits them with their count as state, and remembers the true log. */
final class StoreRig implements Store.Listener {
    static final StateKey SESSION = new StateKey(StateKey.SESSION, 1, 0);
    static final StateKey TAKEN = new StateKey(StateKey.TAKEN, 1, 0);
    static final long GAP = -1;
    static final long EXPIRED = -2;

    private static final byte[] SENDER = Envelope.encode(new Sender(Sender.Proof.OS_USER, "ada", "job"));
    private static final ByteBuffer SHARED = ByteBuffer.allocate(1 << 20);

    /** The envelopes by their starts. */
    final TreeMap<Long, byte[]> log = new TreeMap<>();

    final List<String> warnings = new ArrayList<>();
    final Disk disk;
    StoreConfig config;
    int maxEventSize = 4 << 20;
    ManualLoop loop = new ManualLoop(1_000_000);
    long epoch;
    long head;

    /** The most that the store has said is stored. */
    long acknowledged;

    @Nullable
    SluiceException failure;

    private @Nullable Store store;
    private int lent;

    StoreRig(Disk disk, long size, Duration age, Duration syncPeriod) {
        this.disk = disk;
        this.config = new StoreConfig(Path.of("unused"), size, age, syncPeriod);
    }

    StoreRig(Disk disk, long size) {
        this(disk, size, Duration.ZERO, Duration.ZERO);
    }

    Store store() {
        return Objects.requireNonNull(store);
    }

    /** Starts a run, and forgets the events that the store has not kept. */
    Store open() {
        loop = new ManualLoop(loop.epochMillis());
        failure = null;
        store = null;
        lent = 0;
        var platform = new Store.Platform(disk, loop, loop, this::lend, new Random(epoch + 7));
        store = Store.open(config, platform, ++epoch, maxEventSize, this::get, this);
        head = store.stored();
        log.tailMap(head).clear();
        return store;
    }

    void reopen() {
        store().close();
        open();
    }

    /** Adds an event whose tag ends with its number, from 1. */
    void add(int payloadSize) {
        byte[] payload = new byte[payloadSize];
        new Random(epoch * 1000 + log.size()).nextBytes(payload);
        add(payload);
    }

    void add(byte[] payload) {
        byte[] tag = ("n/" + (log.size() + 1)).getBytes(StandardCharsets.UTF_8);
        ByteBuffer out = ByteBuffer.allocate(Envelope.HEADER + SENDER.length + tag.length + payload.length);
        Envelope.putHeader(
                out, 0, payload.length, tag.length, SENDER.length, head + out.capacity(), loop.epochMillis());
        log.put(
                head,
                out.position(Envelope.HEADER).put(SENDER).put(tag).put(payload).array());
        head += out.capacity();
    }

    void submit() {
        var changes = new LinkedHashMap<StateKey, byte[]>();
        if (log.isEmpty()) {
            changes.put(SESSION, new byte[] {1});
        }
        changes.put(TAKEN, ByteBuffer.allocate(Long.BYTES).putLong(log.size()).array());
        store().submit(head, changes);
        loop.run();
    }

    /** Stores batches of events, a millisecond apart. */
    void write(int batches, int events, int payloadSize) {
        for (int batch = 0; batch < batches; batch++) {
            for (int event = 0; event < events; event++) {
                add(payloadSize);
            }
            submit();
            loop.pass(Duration.ofMillis(1));
        }
    }

    long recoveredCount() {
        return ByteBuffer.wrap(store().recovered().getOrDefault(TAKEN, new byte[Long.BYTES]))
                .getLong();
    }

    long startOf(long number) {
        return log.keySet().stream().skip(number - 1).findFirst().orElse(head);
    }

    <T> T withReader(Job<T> job) {
        var result = new ArrayList<T>();
        store().read(reader -> {
            try {
                result.add(job.run(reader));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        loop.run();
        return result.get(0);
    }

    List<Long> readAll() {
        return read(store().oldest(), (tag, length) -> true, 4096);
    }

    /** The numbers of the events from a position on, with a mark for each loss. Every byte must be as it was added. */
    List<Long> read(long from, TagFilter filter, int pieceSize) {
        var found = new ArrayList<Long>();
        var stream = new ByteArrayOutputStream();
        ByteBuffer out = ByteBuffer.allocate(pieceSize);
        for (Place place = Place.at(from); place.position() < store().stored(); ) {
            Place start = place;
            Piece piece = withReader(reader -> reader.read(start, store().stored(), filter, out.clear()));
            stream.write(out.array(), 0, out.position());
            place = piece.next();
            if (!place.isInsideEvent()) {
                int before = found.size();
                verify(ByteBuffer.wrap(stream.toByteArray()), found);
                assertThat(piece.events()).isEqualTo(found.size() - before);
                stream.reset();
            }
            if (piece.loss() != null) {
                found.add(piece.loss() == Piece.Loss.EXPIRED ? EXPIRED : GAP);
            }
        }
        return found;
    }

    static List<Long> numbers(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public void onProgress() {
        acknowledged = store != null ? Math.max(acknowledged, store.stored()) : acknowledged;
    }

    @Override
    public void onWarning(String line) {
        warnings.add(line);
    }

    @Override
    public void onFailure(SluiceException cause) {
        failure = cause;
    }

    private void verify(ByteBuffer events, List<Long> found) {
        while (events.hasRemaining()) {
            long lengths = events.getLong(events.position());
            long end = events.getLong(events.position() + Envelope.END);
            byte[] envelope = new byte[Envelope.size(lengths)];
            events.get(envelope);
            if (!Arrays.equals(envelope, log.get(end - envelope.length))) {
                throw new AssertionError("the event that ends at " + end + " is not the one that was added");
            }
            String tag = new String(
                    envelope, Envelope.tagOffset(lengths), Envelope.tagLength(lengths), StandardCharsets.UTF_8);
            found.add(Long.parseLong(tag.substring(2)));
        }
    }

    private ByteBuffer lend(int size) {
        lent += size;
        return SHARED.slice(lent - size, size);
    }

    private void get(long position, ByteBuffer target, int at, int length) {
        Map.Entry<Long, byte[]> event = log.floorEntry(position);
        target.put(at, event.getValue(), (int) (position - event.getKey()), length);
    }

    @FunctionalInterface
    interface Job<T> {
        T run(StoreReader reader) throws IOException;
    }
}
