package dev.sluice;

import dev.sluice.spi.Text;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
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
 * <p>Of repeated keys the last counts, and {@link #pairs} has them all. The typed getters throw a
 * {@link SluiceException} with {@link SluiceException.Reason#MALFORMED} for a missing key or a value of another type.
 */
public final class Data extends AbstractMap<@Nullable Object, @Nullable Object> {
    private static final int SCAN_LIMIT = 32;

    /** Keys and values in turn. */
    final @Nullable Object[] items;

    private volatile @Nullable Map<@Nullable Object, @Nullable Object> index;

    Data(@Nullable Object[] items) {
        this.items = items;
    }

    /** Makes a map of these pairs as they are, for encoding one with repeated keys. */
    public static Data ofPairs(List<? extends Map.Entry<?, ?>> pairs) {
        @Nullable Object[] items = new Object[pairs.size() * 2];
        int next = 0;
        for (Map.Entry<?, ?> pair : pairs) {
            items[next++] = pair.getKey();
            items[next++] = pair.getValue();
        }
        return new Data(items);
    }

    /** Every pair in wire order, repeated keys included. */
    public List<Map.Entry<@Nullable Object, @Nullable Object>> pairs() {
        List<Map.Entry<@Nullable Object, @Nullable Object>> pairs = new ArrayList<>(items.length / 2);
        for (int i = 0; i < items.length; i += 2) {
            pairs.add(new SimpleImmutableEntry<@Nullable Object, @Nullable Object>(items[i], items[i + 1]));
        }
        return Collections.unmodifiableList(pairs);
    }

    /** The value under a key. A {@code byte[]} key is compared by content, and an {@code Integer} finds a {@code Long}. */
    @Override
    public @Nullable Object get(@Nullable Object key) {
        if (items.length > SCAN_LIMIT && key instanceof String) {
            return index().get(key);
        }
        int at = find(key);
        return at < 0 ? null : items[at + 1];
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return (items.length > SCAN_LIMIT && key instanceof String) ? index().containsKey(key) : find(key) >= 0;
    }

    @Override
    public Set<Map.Entry<@Nullable Object, @Nullable Object>> entrySet() {
        return index().entrySet();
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

    /** The bytes under a key. They are not copied. */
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
        Object widened = key instanceof Integer small ? (Object) small.longValue() : key;
        for (int i = items.length - 2; i >= 0; i -= 2) {
            if (key instanceof String ? key.equals(items[i]) : Objects.deepEquals(widened, items[i])) {
                return i;
            }
        }
        return -1;
    }

    private Map<@Nullable Object, @Nullable Object> index() {
        Map<@Nullable Object, @Nullable Object> built = index;
        if (built == null) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < items.length; i += 2) {
                map.put(items[i], items[i + 1]);
            }
            built = Collections.unmodifiableMap(map);
            index = built;
        }
        return built;
    }
}
