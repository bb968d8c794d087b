package dev.sluice.syntax;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Named settings as text, with typed readers. Each reader throws an {@link IllegalArgumentException} that names the
 * setting and what is allowed, and the value as far as {@link Secrets} shows it.
 *
 * @param values each setting's text by its name
 */
public record Settings(Map<String, String> values) {
    private static final Pattern QUANTITY = Pattern.compile("([0-9]{1,19}(?:\\.[0-9]{1,9})?) ?([A-Za-z]*)");
    private static final Map<String, Long> BYTES =
            Map.of("", 1L, "B", 1L, "KiB", 1L << 10, "MiB", 1L << 20, "GiB", 1L << 30);
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final long MAX_MILLIS = 365 * 86_400_000L;

    /** Copies the values. */
    public Settings {
        values = Map.copyOf(values);
    }

    /** Refuses any name that is not among these. */
    public void requireKnown(Collection<String> names) {
        for (String name : new TreeSet<>(values.keySet())) {
            if (!names.contains(name)) {
                throw new IllegalArgumentException("unknown setting " + Secrets.quoteName(name, names)
                        + "; the settings here are " + String.join(", ", new TreeSet<>(names)));
            }
        }
    }

    /** A setting's text, if it is given. */
    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** One of a few words. The first is the default. */
    public String choice(String name, String... words) {
        String value = values.getOrDefault(name, words[0]);
        if (!List.of(words).contains(value)) {
            throw invalid(name, "one of " + String.join(", ", words), words);
        }
        return value;
    }

    /** {@code true} or {@code false}, and false by default. */
    public boolean flag(String name) {
        return choice(name, "false", "true").equals("true");
    }

    /** A whole number within bounds. */
    public long count(String name, long fallback, long min, long max) {
        return quantity(name, fallback, Map.of("", 1L), min, max, "a whole number from " + min + " to " + max);
    }

    /** A size in bytes within bounds, written with {@code KiB}, {@code MiB}, {@code GiB} or no unit. */
    public long size(String name, long fallback, long min, long max) {
        return quantity(
                name, fallback, BYTES, min, max, min + " to " + max + " bytes, written like 8192, 8KiB or 1MiB");
    }

    /** A duration up to a year, written as {@code 0} or with {@code ms}, {@code s}, {@code m}, {@code h} or {@code d}. */
    public Duration duration(String name, Duration fallback) {
        if ("0".equals(values.get(name))) {
            return Duration.ZERO;
        }
        return Duration.ofMillis(quantity(
                name,
                fallback.toMillis(),
                MILLIS,
                0,
                MAX_MILLIS,
                "a duration up to 365d, written like 500ms, 2s or 1h"));
    }

    /** A duration as {@link #duration} reads it, but not zero. */
    public Duration positiveDuration(String name, Duration fallback) {
        Duration duration = duration(name, fallback);
        if (duration.isZero()) {
            throw invalid(name, "more than zero");
        }
        return duration;
    }

    private long quantity(String name, long fallback, Map<String, Long> units, long min, long max, String allowed) {
        String value = values.get(name);
        if (value == null) {
            return fallback;
        }
        Matcher parts = QUANTITY.matcher(value);
        Long unit = parts.matches() ? units.get(parts.group(2)) : null;
        if (unit == null) {
            throw invalid(name, allowed);
        }
        BigDecimal amount = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
        if (amount.stripTrailingZeros().scale() > 0
                || amount.compareTo(BigDecimal.valueOf(min)) < 0
                || amount.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw invalid(name, allowed);
        }
        return amount.longValue();
    }

    /** The names alone, since a value may be a secret. */
    @Override
    public String toString() {
        return "Settings"
                + values.keySet().stream()
                        .sorted()
                        .map(name -> Secrets.quoteName(name, List.of()))
                        .toList();
    }

    private IllegalArgumentException invalid(String name, String allowed, String... words) {
        String value = Secrets.quoteValue(values.getOrDefault(name, ""), List.of(words));
        return new IllegalArgumentException(name + " is " + value + " but must be " + allowed);
    }
}
