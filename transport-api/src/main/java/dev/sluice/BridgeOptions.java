package dev.sluice;

import dev.sluice.syntax.Text;
import java.util.List;

/** What a {@link Bridge} forwards, and under which name. Immutable. */
public final class BridgeOptions {
    private static final int MAX_NAME_BYTES = 128;
    private static final int MAX_PREFIX_BYTES = 256;

    private final String name;
    private final List<String> patterns;
    private final String prefix;

    private BridgeOptions(String name, List<String> patterns, String prefix) {
        this.name = name;
        this.patterns = patterns;
        this.prefix = prefix;
    }

    /**
     * Forwards the events that match any of the patterns. The target keeps the bridge's cursor under this name and the
     * bridge's verified identity, so a name must always stand for the same source.
     *
     * @throws IllegalArgumentException unless the name is 1 to 128 bytes with no control character, and
     *     {@link SubscribeOptions#of} takes the patterns
     */
    public static BridgeOptions of(String name, String... patterns) {
        Text.checkedLength("bridge's name", name, MAX_NAME_BYTES);
        return new BridgeOptions(name, SubscribeOptions.of(patterns).patterns(), "");
    }

    /**
     * Puts this text before each tag, such as {@code agent/web1/}. The patterns match the tags without it.
     *
     * @throws IllegalArgumentException if it is over 256 bytes or has a control character
     */
    public BridgeOptions withPrefix(String prefix) {
        if (!prefix.isEmpty()) {
            Text.checkedLength("prefix", prefix, MAX_PREFIX_BYTES);
        }
        return new BridgeOptions(name, patterns, prefix);
    }

    /** The bridge's name. */
    public String name() {
        return name;
    }

    /** The patterns. */
    public List<String> patterns() {
        return patterns;
    }

    /** The prefix, which is empty by default. */
    public String prefix() {
        return prefix;
    }
}
