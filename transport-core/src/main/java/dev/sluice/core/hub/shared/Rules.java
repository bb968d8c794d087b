package dev.sluice.core.hub.shared;

import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Settings;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A hub's present rules, which can be replaced while it runs. Thread-safe. */
public final class Rules {
    private static final Duration ANY_HOLD = ChronoUnit.FOREVER.getDuration();
    private static final Duration DEFAULT_HOLD = Duration.ofSeconds(2);

    private volatile Edition edition;

    /** Starts with these rules. With none, everything is allowed. */
    public Rules(List<Rule> rules) {
        edition = Edition.of(0, rules);
    }

    /** Replaces all the rules. An empty list is refused, because it would allow everything. */
    public synchronized void replace(List<Rule> rules) {
        if (rules.isEmpty()) {
            throw new IllegalArgumentException("the new list of rules is empty, which would open the hub to everyone;"
                    + " give at least one rule. The rules are unchanged");
        }
        edition = Edition.of(edition.number + 1, rules);
    }

    /** A number that rises whenever the rules are replaced. */
    public long version() {
        return edition.number;
    }

    /** What the present rules allow a client. */
    public Access accessOf(Sender sender) {
        Edition now = edition;
        if (now.isOpen()) {
            return new Access(now.number, sender, null, ANY_HOLD);
        }
        List<Rule> applying = sender.proof() == Sender.Proof.NONE ? List.of() : now.rulesFor(Access.who(sender));
        return new Access(now.number, sender, applying, now.capsHolds ? longestHold(applying) : ANY_HOLD);
    }

    /** The same access if the rules have not been replaced since it was made, and otherwise the client's present one. */
    public Access refresh(Access access) {
        return access.version() == version() ? access : accessOf(access.sender());
    }

    /** A client that no hold rule names keeps the default hold, so that a rule for one client is a cap on all others. */
    private static Duration longestHold(List<Rule> applying) {
        return applying.stream()
                .filter(rule -> rule.action() == Rule.Action.HOLD)
                .map(rule -> new Settings(Map.of("hold", rule.pattern())).duration("hold", Duration.ZERO))
                .max(Comparator.naturalOrder())
                .orElse(DEFAULT_HOLD);
    }

    private record Compiled(Glob who, Rule rule) {}

    /** A fleet may have rules for each agent, and a loop looks up each client, so those for one identity are indexed. */
    private record Edition(long number, Map<String, List<Rule>> byIdentity, List<Compiled> wide, boolean capsHolds) {
        static Edition of(long number, List<Rule> rules) {
            var byIdentity = new HashMap<String, List<Rule>>();
            var wide = new ArrayList<Compiled>();
            for (Rule rule : rules) {
                Glob who = Glob.compile(rule.who());
                if (who.isLiteral()) {
                    byIdentity
                            .computeIfAbsent(rule.who(), unused -> new ArrayList<>())
                            .add(rule);
                } else {
                    wide.add(new Compiled(who, rule));
                }
            }
            return new Edition(
                    number, byIdentity, wide, rules.stream().anyMatch(rule -> rule.action() == Rule.Action.HOLD));
        }

        boolean isOpen() {
            return byIdentity.isEmpty() && wide.isEmpty();
        }

        List<Rule> rulesFor(String identity) {
            byte[] who = identity.getBytes(StandardCharsets.UTF_8);
            return Stream.concat(
                            byIdentity.getOrDefault(identity, List.of()).stream(),
                            wide.stream()
                                    .filter(rule -> rule.who.matches(who, who.length))
                                    .map(Compiled::rule))
                    .toList();
        }
    }
}
