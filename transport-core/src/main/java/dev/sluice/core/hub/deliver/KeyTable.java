package dev.sluice.core.hub.deliver;

import dev.sluice.syntax.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * Files values under index keys, and finds those whose key a tag has. A tag costs one look-up for each of its parts and
 * for each length of prefix or suffix in use. Keys are known by their hashes alone, so it may find too much.
 *
 * @param <V> the values
 */
final class KeyTable<V> {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Long2ObjectHashMap<List<Slot<V>>> buckets = new Long2ObjectHashMap<>();
    private final Lengths prefixes = new Lengths();
    private final Lengths suffixes = new Lengths();
    private final Lengths parts = new Lengths();
    private final long seed;

    /** The seed keeps a client from choosing patterns whose hashes collide. */
    KeyTable(long seed) {
        this.seed = seed;
    }

    /** Files a value under whichever of the keys has the fewest so far. */
    Slot<V> add(List<IndexKey> keys, V value) {
        Slot<V> best = slotFor(keys.get(0), value);
        for (int i = 1; i < keys.size() && best.index > 0; i++) {
            Slot<V> other = slotFor(keys.get(i), value);
            best = other.index < best.index ? other : best;
        }
        buckets.computeIfAbsent(best.hash, unused -> new ArrayList<>(1)).add(best);
        best.lengths.count(best.length, 1);
        return best;
    }

    void remove(Slot<V> slot) {
        List<Slot<V>> bucket = Objects.requireNonNull(buckets.get(slot.hash));
        Slot<V> last = bucket.remove(bucket.size() - 1);
        if (last != slot) {
            last.index = slot.index;
            bucket.set(slot.index, last);
        } else if (bucket.isEmpty()) {
            buckets.remove(slot.hash);
        }
        slot.lengths.count(slot.length, -1);
    }

    /** Whether every key is a prefix. */
    boolean hasOnlyPrefixes() {
        return suffixes.inUse.length == 0 && parts.inUse.length == 0;
    }

    /** The length of the longest prefix among the keys. */
    int longestPrefix() {
        return prefixes.inUse.length == 0 ? 0 : prefixes.inUse[prefixes.inUse.length - 1];
    }

    /** Shows the visitor every value whose key the tag has, perhaps more than once. It must not change the table. */
    void visit(byte[] tag, int tagLength, Consumer<V> visitor) {
        long hash = seed;
        int hashed = 0;
        for (int length : prefixes.inUse) {
            if (length > tagLength) {
                break;
            }
            for (; hashed + Long.BYTES <= length; hashed += Long.BYTES) {
                hash = mix(hash, (long) WORDS.get(tag, hashed));
            }
            visit(finish(hash, tag, hashed, length - hashed), visitor);
        }
        hash = seed + 1;
        hashed = 0;
        for (int length : suffixes.inUse) {
            if (length > tagLength) {
                break;
            }
            for (; hashed + Long.BYTES <= length; hashed += Long.BYTES) {
                hash = mix(hash, (long) WORDS.get(tag, tagLength - hashed - Long.BYTES));
            }
            visit(finish(hash, tag, tagLength - length, length - hashed), visitor);
        }
        for (int start = 0, end = 0; parts.inUse.length > 0 && end <= tagLength; end++) {
            if (end == tagLength || tag[end] == '/') {
                if (parts.counts[end - start] > 0) {
                    visit(forwards(seed + 2, tag, start, end), visitor);
                }
                start = end + 1;
            }
        }
    }

    private void visit(long hash, Consumer<V> visitor) {
        List<Slot<V>> bucket = buckets.get(hash);
        for (int i = 0; bucket != null && i < bucket.size(); i++) {
            visitor.accept(bucket.get(i).value);
        }
    }

    private Slot<V> slotFor(IndexKey key, V value) {
        byte[] text = key.text().getBytes(StandardCharsets.UTF_8);
        // A rule's pattern can be longer than any tag, once a name is put into it. It then matches nothing.
        int length = Math.min(text.length, Text.MAX_TAG_BYTES);
        byte[] padded = Arrays.copyOf(text, length + Long.BYTES);
        Slot<V> slot =
                switch (key.place()) {
                    case PREFIX -> new Slot<>(value, forwards(seed, padded, 0, length), prefixes, length);
                    case SUFFIX -> new Slot<>(value, backwards(seed + 1, padded, length), suffixes, length);
                    case PART -> new Slot<>(value, forwards(seed + 2, padded, 0, length), parts, length);
                };
        List<Slot<V>> bucket = buckets.get(slot.hash);
        slot.index = bucket == null ? 0 : bucket.size();
        return slot;
    }

    private static long forwards(long seed, byte[] bytes, int start, int end) {
        long hash = seed;
        int at = start;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = mix(hash, (long) WORDS.get(bytes, at));
        }
        return finish(hash, bytes, at, end - at);
    }

    private static long backwards(long seed, byte[] bytes, int length) {
        long hash = seed;
        int left = length;
        for (; left >= Long.BYTES; left -= Long.BYTES) {
            hash = mix(hash, (long) WORDS.get(bytes, left - Long.BYTES));
        }
        return finish(hash, bytes, 0, left);
    }

    /** Mixes in the last bytes, which are fewer than a word. They go above the bits in which the places' seeds differ. */
    private static long finish(long hash, byte[] bytes, int at, int rest) {
        return mix(hash, rest == 0 ? 0 : (long) WORDS.get(bytes, at) << (Long.SIZE - Byte.SIZE * rest));
    }

    private static long mix(long hash, long word) {
        return Long.rotateLeft((hash ^ word) * MIX, 29);
    }

    /**
     * A value's place in the table.
     *
     * @param <V> the value
     */
    static final class Slot<V> {
        private final V value;
        private final long hash;
        private final Lengths lengths;
        private final int length;
        private int index;

        private Slot(V value, long hash, Lengths lengths, int length) {
            this.value = value;
            this.hash = hash;
            this.lengths = lengths;
            this.length = length;
        }
    }

    /** How many keys of one place there are of each length. */
    private static final class Lengths {
        private final int[] counts = new int[Text.MAX_TAG_BYTES + 1];
        private int[] inUse = {};

        void count(int length, int change) {
            boolean wasInUse = counts[length] > 0;
            counts[length] += change;
            if (wasInUse != (counts[length] > 0)) {
                inUse = IntStream.range(0, counts.length)
                        .filter(each -> counts[each] > 0)
                        .toArray();
            }
        }
    }
}
