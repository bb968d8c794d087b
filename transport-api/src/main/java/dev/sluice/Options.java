package dev.sluice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Immutable options for a bus or a hub. Named settings are those that an address takes as {@code ?name=value}, and the
 * address wins where both give one. Names and values are checked on connecting or binding.
 */
public final class Options {
    private static final Options DEFAULTS = new Options(Map.of(), List.of(), null, null);

    private final Map<String, String> settings;
    private final List<Rule> rules;
    private final @Nullable StateListener listener;
    private final @Nullable SSLContext sslContext;

    private Options(
            Map<String, String> settings,
            List<Rule> rules,
            @Nullable StateListener listener,
            @Nullable SSLContext sslContext) {
        this.settings = settings;
        this.rules = rules;
        this.listener = listener;
        this.sslContext = sslContext;
    }

    /** Options with nothing set. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /** Sets a setting as an address would spell it, such as {@code with("sndbuf", "8KiB")}. */
    public Options with(String name, String value) {
        var changed = new HashMap<>(settings);
        changed.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, name));
        return new Options(Map.copyOf(changed), rules, listener, sslContext);
    }

    /** Sets a count, or a size in bytes. */
    public Options with(String name, long value) {
        return with(name, Long.toString(value));
    }

    /** Sets a duration, rounded up to the millisecond. */
    public Options with(String name, Duration value) {
        // Days, for what no setting allows and milliseconds might not hold.
        boolean vast = Math.abs(value.toDays()) > 1000;
        return with(
                name,
                vast
                        ? value.toDays() + "d"
                        : (value.isNegative() ? value : value.plusNanos(999_999)).toMillis() + "ms");
    }

    /** Adds a rule to a hub. A hub with no rules allows everything; one with rules allows nothing else. */
    public Options withRule(Rule rule) {
        return withRules(List.of(Objects.requireNonNull(rule, "rule")));
    }

    /**
     * Adds rules, such as those of {@link Rule#read}.
     *
     * @throws IllegalArgumentException if there are none, which would leave the hub open
     */
    public Options withRules(List<Rule> more) {
        if (more.isEmpty()) {
            throw new IllegalArgumentException("no rule is given, and a hub without rules would allow everything");
        }
        var changed = new ArrayList<>(rules);
        changed.addAll(more);
        return new Options(settings, List.copyOf(changed), listener, sslContext);
    }

    /** Sets the listener for changes of state. */
    public Options withListener(StateListener listener) {
        return new Options(settings, rules, Objects.requireNonNull(listener, "listener"), sslContext);
    }

    /** Sets the keys and trust for {@code tls://}, in place of PEM files. Without such an address it is an error. */
    public Options withSslContext(SSLContext sslContext) {
        return new Options(settings, rules, listener, Objects.requireNonNull(sslContext, "sslContext"));
    }

    /** The named settings. */
    public Map<String, String> settings() {
        return settings;
    }

    /** The rules, in the order added. */
    public List<Rule> rules() {
        return rules;
    }

    /** The listener, if one is set. */
    public Optional<StateListener> listener() {
        return Optional.ofNullable(listener);
    }

    /** The TLS context, if one is set. */
    public Optional<SSLContext> sslContext() {
        return Optional.ofNullable(sslContext);
    }
}
