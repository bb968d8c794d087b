package dev.sluice;

import dev.sluice.syntax.Text;
import java.lang.ref.SoftReference;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A decoded map: unmodifiable, in wire order, with typed getters. Values are null, {@code Boolean}, {@code Long},
 * {@code BigInteger} (above 2^63-1 only), {@code Float}, {@code Double}, {@code String}, {@link RawString},
 * {@code byte[]}, {@code Instant}, {@link Ext}, {@code List} and {@code Data}; so are keys.
 *
 * <p>Of repeated keys the last counts, and {@link #pairs} has them all; only keys that are lists or maps all stay
 * entries. As in any map, {@code equals} compares a {@code byte[]} by identity. The typed getters throw a
 * {@link SluiceException} with {@link SluiceException.Reason#MALFORMED} for a missing key or a value of another type.
 */
public final class Data extends AbstractMap<@Nullable Object, @Nullable Object> {
    private static final int SCAN_LIMIT = 32;
    private static final String TEXT = "text ";

    /** Keys and values in turn. */
    final @Nullable Object[] items;

    /** Where the last pair of each key starts, in the order in which the keys first came. */
    private volatile int @Nullable [] starts;

    /** The same by key. It is soft, since the indexes of all a payload's maps can be far larger than the maps. */
    private volatile @Nullable SoftReference<Map<Object, Integer>> index;

    Data(@Nullable Object[] items) {
        this.items = items;
    }

    /** Makes a map of these pairs, for encoding one with repeated keys. Nested values stay as they are given. */
    public static Data ofPairs(List<? extends Map.Entry<?, ?>> pairs) {
        @Nullable Object[] items = new Object[pairs.size() * 2];
        int next = 0;
        for (Map.Entry<?, ?> pair : pairs) {
            items[next++] = pair.getKey();
            items[next++] = widen(pair.getValue());
        }
        return new Data(items);
    }

    /** Every pair in wire order, repeated keys included. */
    public List<Map.Entry<@Nullable Object, @Nullable Object>> pairs() {
        List<Map.Entry<@Nullable Object, @Nullable Object>> pairs = new ArrayList<>(items.length / 2);
        for (int i = 0; i < items.length; i += 2) {
            pairs.add(pairAt(i));
        }
        return Collections.unmodifiableList(pairs);
    }

    /** The value under a key. A {@code byte[]} key is compared by content, and an {@code Integer} finds a {@code Long}. */
    @Override
    public @Nullable Object get(@Nullable Object key) {
        int at = find(key);
        return at < 0 ? null : items[at + 1];
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return find(key) >= 0;
    }

    @Override
    public Set<Map.Entry<@Nullable Object, @Nullable Object>> entrySet() {
        int[] entries = starts();
        return new AbstractSet<>() {
            @Override
            public int size() {
                return entries.length;
            }

            @Override
            public Iterator<Map.Entry<@Nullable Object, @Nullable Object>> iterator() {
                return Arrays.stream(entries).mapToObj(Data.this::pairAt).iterator();
            }
        };
    }

    /** The text under a key. */
    public String getString(String key) {
        return typed(key, String.class, "text");
    }

    /** The integer under a key. */
    public long getLong(String key) {
        return typed(key, Long.class, "a signed 64-bit integer");
    }

    /** The number under a key, be it an integer or not. */
    public double getDouble(String key) {
        return typed(key, Number.class, "a number").doubleValue();
    }

    /** The boolean under a key. */
    public boolean getBoolean(String key) {
        return typed(key, Boolean.class, "a boolean");
    }

    /** The bytes under a key. They are not copied, so do not change them. */
    public byte[] getBytes(String key) {
        return typed(key, byte[].class, "bytes");
    }

    /** The list under a key. */
    public List<?> getList(String key) {
        return typed(key, List.class, "a list");
    }

    /** The map under a key. */
    public Data getMap(String key) {
        return typed(key, Data.class, "a map");
    }

    private <T> T typed(String key, Class<T> type, String wanted) {
        Object value = get(key);
        if (value != null && type.isInstance(value)) {
            return type.cast(value);
        }
        String found = value != null ? "a " + value.getClass().getSimpleName() : containsKey(key) ? "nil" : "missing";
        throw new SluiceException(
                SluiceException.Reason.MALFORMED,
                "key " + Text.quote(key) + " should be " + wanted + " but is " + found);
    }

    private int find(@Nullable Object key) {
        if (items.length > SCAN_LIMIT && key instanceof String text) {
            return index().getOrDefault(TEXT + text, -1);
        }
        for (int i = items.length - 2; i >= 0; i -= 2) {
            if (key instanceof String ? key.equals(items[i]) : Objects.deepEquals(widen(key), widen(items[i]))) {
                return i;
            }
        }
        return -1;
    }

    private Map.Entry<@Nullable Object, @Nullable Object> pairAt(int start) {
        return new SimpleImmutableEntry<>(items[start], items[start + 1]);
    }

    private static @Nullable Object widen(@Nullable Object item) {
        return item instanceof Integer small ? (Object) small.longValue() : item;
    }

    private int[] starts() {
        int[] known = starts;
        if (known == null) {
            known = newIndex().values().stream().mapToInt(Integer::intValue).toArray();
            starts = known;
        }
        return known;
    }

    private Map<Object, Integer> index() {
        SoftReference<Map<Object, Integer>> kept = index;
        Map<Object, Integer> built = kept == null ? null : kept.get();
        if (built == null) {
            built = newIndex();
            index = new SoftReference<>(built);
        }
        return built;
    }

    private Map<Object, Integer> newIndex() {
        Map<Object, Integer> built = new LinkedHashMap<>();
        for (int i = 0; i < items.length; i += 2) {
            built.put(spelling(widen(items[i])), i);
        }
        return built;
    }

    /**
     * Stands for a key in the index. A peer can make any keys' hashes collide, and only text stays cheap then. Lists
     * and maps can cost exponential time to compare, so each stands alone.
     */
    private static Object spelling(@Nullable Object key) {
        if (key instanceof String text) {
            return TEXT + text;
        }
        if (key instanceof byte[] bytes) {
            return "bin " + HexFormat.of().formatHex(bytes);
        }
        if (key instanceof RawString raw) {
            return "raw " + HexFormat.of().formatHex(raw.bytes());
        }
        if (key instanceof Ext ext) {
            return "ext " + ext.type() + " " + HexFormat.of().formatHex(ext.bytes());
        }
        if (key instanceof Collection || key instanceof Map) {
            return new Object();
        }
        return key == null ? "nil" : key.getClass().getName() + " " + key;
    }
}
