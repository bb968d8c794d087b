package dev.sluice.core.hub;

import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the feeds that match a tag. Patterns are filed under a hash of their literal prefix, so an event costs one look-up
 * for each prefix length in use, and nothing for a pattern whose prefix it lacks. It belongs to the writer loop.
 */
final class PatternIndex {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Long2ObjectHashMap<List<Entry>> buckets = new Long2ObjectHashMap<>();
    private final int[] patternsByLength = new int[Text.MAX_TAG_BYTES + 1];
    private int[] lengths = {};
    private @Nullable Feed[] found = new Feed[16];
    private int foundCount;
    private long foundFor = -1;
    private long searches;

    void add(Feed feed) {
        foundFor = -1;
        for (Glob pattern : feed.patterns) {
            byte[] prefix = pattern.prefix();
            buckets.computeIfAbsent(keyOf(prefix), unused -> new ArrayList<>(1)).add(new Entry(pattern, feed));
            if (patternsByLength[prefix.length]++ == 0) {
                listLengths();
            }
        }
    }

    void remove(Feed feed) {
        foundFor = -1;
        for (Glob pattern : feed.patterns) {
            byte[] prefix = pattern.prefix();
            long key = keyOf(prefix);
            List<Entry> bucket = Objects.requireNonNull(buckets.get(key));
            bucket.remove(new Entry(pattern, feed));
            if (bucket.isEmpty()) {
                buckets.remove(key);
            }
            if (--patternsByLength[prefix.length] == 0) {
                listLengths();
            }
        }
    }

    /**
     * Finds the feeds for the event that a reader has loaded, and says how many there are. A run of one tag costs one
     * search.
     */
    int find(LogReader event) {
        if (event.tagVersion != foundFor) {
            foundCount = search(event, ++searches);
            foundFor = event.tagVersion;
        }
        return foundCount;
    }

    private int search(LogReader event, long stamp) {
        int count = 0;
        long hash = 0;
        int hashed = 0;
        for (int length : lengths) {
            if (length > event.tagLength) {
                break;
            }
            for (; hashed + Long.BYTES <= length; hashed += Long.BYTES) {
                hash = mix(hash, (long) WORDS.get(event.tag, hashed));
            }
            List<Entry> bucket = buckets.get(finish(hash, event.tag, length));
            for (int i = 0; bucket != null && i < bucket.size(); i++) {
                Entry entry = bucket.get(i);
                Feed feed = entry.feed;
                if (feed.foundAt != stamp
                        && entry.pattern.matches(event.tag, event.tagLength)
                        && feed.owner.mayReceive(event.tag, event.tagLength)) {
                    feed.foundAt = stamp;
                    if (count == found.length) {
                        found = Arrays.copyOf(found, 2 * count);
                    }
                    found[count++] = feed;
                }
            }
        }
        return count;
    }

    /** One of the feeds that the last search found. */
    Feed found(int index) {
        return Objects.requireNonNull(found[index]);
    }

    private static long keyOf(byte[] prefix) {
        byte[] padded = Arrays.copyOf(prefix, prefix.length + Long.BYTES);
        long hash = 0;
        for (int at = 0; at + Long.BYTES <= prefix.length; at += Long.BYTES) {
            hash = mix(hash, (long) WORDS.get(padded, at));
        }
        return finish(hash, padded, prefix.length);
    }

    private static long finish(long hash, byte[] bytes, int length) {
        int rest = length % Long.BYTES;
        return mix(
                hash,
                rest == 0 ? 0 : (long) WORDS.get(bytes, length - rest) & (-1L >>> (Long.SIZE - Byte.SIZE * rest)));
    }

    private static long mix(long hash, long word) {
        return Long.rotateLeft((hash ^ word) * MIX, 29);
    }

    private void listLengths() {
        lengths = IntStream.range(0, patternsByLength.length)
                .filter(length -> patternsByLength[length] > 0)
                .toArray();
    }

    private record Entry(Glob pattern, Feed feed) {}
}
