package dev.sluice.cli.json;

import dev.sluice.Data;
import dev.sluice.Ext;
import dev.sluice.RawString;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the objects that stand for what JSON lacks, such as <code>{"$bin": base64}</code>. */
final class SpecialForms {
    private static final Map<String, String> SPELLINGS = Map.of(
            "$bin", "{\"$bin\": base64}",
            "$str", "{\"$str\": base64}",
            "$ext", "{\"$ext\": a code from -128 to 127, \"base64\": data}",
            "$float", "{\"$float\": \"nan\", \"inf\" or \"-inf\"}",
            "$map", "{\"$map\": [[key, value], ...]}");
    private static final Map<String, Double> FLOATS =
            Map.of("nan", Double.NaN, "inf", Double.POSITIVE_INFINITY, "-inf", Double.NEGATIVE_INFINITY);

    private SpecialForms() {}

    static boolean isName(String key) {
        return key.startsWith("$") && SPELLINGS.containsKey(key);
    }

    /** The value that an object with one of the reserved keys stands for. */
    static Object read(Data object) {
        String name = object.keySet().stream()
                .map(String::valueOf)
                .filter(SpecialForms::isName)
                .findFirst()
                .orElseThrow();
        if (object.pairs().size() != (name.equals("$ext") ? 2 : 1)) {
            throw misspelled(name);
        }
        Object value = object.get(name);
        return switch (name) {
            case "$bin" -> bytes(name, value);
            case "$str" -> new RawString(bytes(name, value));
            case "$map" -> map(value);
            case "$float" -> {
                Double number = value instanceof String word ? FLOATS.get(word) : null;
                if (number == null) {
                    throw misspelled(name);
                }
                yield number;
            }
            default -> {
                if (!(value instanceof Long code) || code != code.byteValue()) {
                    throw misspelled(name);
                }
                yield new Ext(code.intValue(), bytes(name, object.get("base64")));
            }
        };
    }

    private static byte[] bytes(String name, @Nullable Object value) {
        if (!(value instanceof String text)) {
            throw misspelled(name);
        }
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a " + name + " value is not base64: " + e.getMessage(), e);
        }
    }

    private static Data map(@Nullable Object value) {
        if (!(value instanceof List<?> items)) {
            throw misspelled("$map");
        }
        List<Map.Entry<@Nullable Object, @Nullable Object>> pairs = new ArrayList<>();
        for (Object item : items) {
            if (!(item instanceof List<?> pair) || pair.size() != 2) {
                throw misspelled("$map");
            }
            pairs.add(new SimpleImmutableEntry<@Nullable Object, @Nullable Object>(pair.get(0), pair.get(1)));
        }
        return Data.ofPairs(pairs);
    }

    private static IllegalArgumentException misspelled(String name) {
        return new IllegalArgumentException("an object with the key " + name + " must be " + SPELLINGS.get(name)
                + "; for an ordinary key of that name, write {\"$map\": [[\"" + name + "\", value]]}");
    }
}
