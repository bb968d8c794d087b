package dev.sluice;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Allows verified clients one action. A client whose identity the hub cannot verify matches no rule.
 *
 * @param action what is allowed
 * @param who {@code user:GLOB} for OS users, {@code cert:GLOB} for certificate names, or {@code *} for both
 * @param pattern the tags that it covers, or the groups' or bridges' names, in which {@code {name}} is the caller's identity as
 *     literal text; for a hold, its length as settings spell it
 */
public record Rule(Action action, String who, String pattern) {
    /** Checks the spelling of {@code who} and of the pattern. */
    public Rule {
        if (Objects.requireNonNull(action, "action") == Action.STATUS && !pattern.equals("*")) {
            throw new IllegalArgumentException(
                    "the status is allowed whole or not at all, so its pattern must be *, not " + Text.quote(pattern));
        }
        if (action == Action.ADMIN && !pattern.equals("*")) {
            throw new IllegalArgumentException(
                    "an admin is one for the whole hub, so its pattern must be *, not " + Text.quote(pattern));
        }
        if (action == Action.HOLD) {
            new Settings(Map.of("the hold", pattern)).duration("the hold", Duration.ZERO);
        }
        if (!who.equals("*") && !who.matches("(?s)(user|cert):.+")) {
            // A flag that lacks its argument takes the address after it.
            String shown = who.contains(":/") ? Secrets.redact(who) : who;
            throw new IllegalArgumentException("a rule is for user:NAME, cert:NAME or *, not for " + Text.quote(shown));
        }
        Text.checkedLength("rule's subject", who, Text.MAX_TAG_BYTES);
        Text.checkedLength("pattern", pattern, Text.MAX_TAG_BYTES);
    }

    /** Allows publishing under matching tags. */
    public static Rule publish(String who, String pattern) {
        return new Rule(Action.PUBLISH, who, pattern);
    }

    /** Allows receiving matching events. A wider subscription shows only these. */
    public static Rule subscribe(String who, String pattern) {
        return new Rule(Action.SUBSCRIBE, who, pattern);
    }

    /** Allows reading the hub's status, which names every client and pattern. */
    public static Rule status(String who) {
        return new Rule(Action.STATUS, who, "*");
    }

    /** Allows answering requests under matching tags. */
    public static Rule serve(String who, String pattern) {
        return new Rule(Action.SERVE, who, pattern);
    }

    /** Allows joining the groups with matching names. A member gets only the events that it may subscribe to. */
    public static Rule group(String who, String name) {
        return new Rule(Action.GROUP, who, name);
    }

    /** Allows running the bridges with matching names into this hub. A bridge forwards only what it may publish. */
    public static Rule bridge(String who, String name) {
        return new Rule(Action.BRIDGE, who, name);
    }

    /** Allows deleting groups. */
    public static Rule admin(String who) {
        return new Rule(Action.ADMIN, who, "*");
    }

    /**
     * Allows holds of up to this length, and cuts longer ones to it. Of several such rules for one client the longest
     * counts. Once a hub has any, a client that has none may hold for two seconds, which is the default hold.
     *
     * @throws IllegalArgumentException unless the length is from zero to a year
     */
    public static Rule hold(String who, Duration longest) {
        return new Rule(Action.HOLD, who, TimeUnit.MILLISECONDS.convert(longest) + "ms");
    }

    /**
     * Reads a rules file of up to 4 MiB of UTF-8. Each line is {@code publish WHO PATTERN}, {@code subscribe WHO PATTERN},
     * {@code serve WHO PATTERN}, {@code group WHO NAME}, {@code bridge WHO NAME}, {@code hold WHO TIME},
     * {@code status WHO} or {@code admin WHO}. A word that starts with {@code #} begins a comment, and a word with
     * spaces goes in quotes.
     *
     * @return the rules in the file's order, never none
     * @throws IllegalArgumentException if the file cannot be read, has no rule, or has a bad line, which it names
     */
    public static List<Rule> read(Path file) {
        return RulesFile.read(file);
    }

    /** What a rule can allow. Later versions may add actions. */
    public enum Action {
        /** Publishing. */
        PUBLISH,
        /** Subscribing, replay included. */
        SUBSCRIBE,
        /** Reading the status. */
        STATUS,
        /** Answering requests. */
        SERVE,
        /** Joining a group. */
        GROUP,
        /** Bridging into the hub. */
        BRIDGE,
        /** Deleting a group. */
        ADMIN,
        /** Making publishers wait for a slow subscription, up to a length of time. */
        HOLD
    }
}
