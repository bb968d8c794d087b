package dev.sluice.core.hub.shared;

import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Settings;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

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
        if (now.rules.isEmpty()) {
            return new Access(now.number, sender, null, ANY_HOLD);
        }
        byte[] who = Access.who(sender).getBytes(StandardCharsets.UTF_8);
        List<Rule> applying = now.rules.stream()
                .filter(rule -> sender.proof() != Sender.Proof.NONE && rule.who.matches(who, who.length))
                .map(Compiled::rule)
                .toList();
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

    private record Edition(long number, List<Compiled> rules, boolean capsHolds) {
        static Edition of(long number, List<Rule> rules) {
            return new Edition(
                    number,
                    rules.stream()
                            .map(rule -> new Compiled(Glob.compile(rule.who()), rule))
                            .toList(),
                    rules.stream().anyMatch(rule -> rule.action() == Rule.Action.HOLD));
        }
    }
}
