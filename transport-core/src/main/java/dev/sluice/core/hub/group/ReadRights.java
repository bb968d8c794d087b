package dev.sluice.core.hub.group;

import java.util.List;
import java.util.function.Predicate;

/**
 * What a member may read. Members with equal rules share one of these. Immutable.
 *
 * @param rules the patterns of its rules
 * @param tags says which of the log's records concern the group and may be read
 */
public record ReadRights(List<String> rules, Predicate<byte[]> tags) {
    /** The rule that covers everything. */
    static final String ALL = "*";

    /** Puts the rules into one form. */
    public ReadRights {
        rules = rules.contains(ALL)
                ? List.of(ALL)
                : rules.stream().distinct().sorted().toList();
    }

    boolean isAll() {
        return rules.contains(ALL);
    }
}
