package dev.sluice.core.hub.shared;

import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one version of the rules allows one client. Immutable. */
public final class Access {
    /** That of the hub itself, which may read everything. */
    public static final Access UNRESTRICTED = new Access(0, new Sender(Sender.Proof.NONE, "", ""), null, Duration.ZERO);

    private final long version;
    private final Sender sender;
    private final Duration longestHold;

    // Each is null if the hub has no rules.
    private final @Nullable List<Glob> publish;
    private final @Nullable List<Glob> subscribe;
    private final @Nullable List<Glob> serve;
    private final @Nullable List<Rule> rules;

    /** Takes the rules that apply to the client, or null if the hub has none at all. */
    Access(long version, Sender sender, @Nullable List<Rule> rules, Duration longestHold) {
        this.longestHold = longestHold;
        this.version = version;
        this.sender = sender;
        this.publish = allowed(rules, Rule.Action.PUBLISH, sender);
        this.subscribe = allowed(rules, Rule.Action.SUBSCRIBE, sender);
        this.serve = allowed(rules, Rule.Action.SERVE, sender);
        this.rules = rules;
    }

    /** How rules and messages spell a verified identity. */
    static String who(Sender sender) {
        return switch (sender.proof()) {
            case OS_USER -> "user:" + sender.identity();
            case CERTIFICATE -> "cert:" + sender.identity();
            case NONE -> "unverified";
        };
    }

    /** Whether the hub has no rules. */
    public boolean isUnrestricted() {
        return publish == null;
    }

    /** Whether the client may publish under the tag in the first bytes of the array. */
    public boolean mayPublish(byte[] tag, int length) {
        return publish == null || (anyMatches(publish, tag, length) && !DeadLetters.isDeadLetter(tag, length));
    }

    /** Whether the client may receive the tag in the first bytes of the array. */
    public boolean mayReceive(byte[] tag, int length) {
        return subscribe == null || anyMatches(subscribe, tag, length);
    }

    /** The patterns of the rules by which it may receive. There are none if the hub has no rules. */
    public List<Glob> receiveRules() {
        return subscribe == null ? List.of() : subscribe;
    }

    /** Whether the other is certain to let it receive the same tags. */
    public boolean receivesSameAs(Access other) {
        return isUnrestricted() == other.isUnrestricted()
                && texts(receiveRules()).equals(texts(other.receiveRules()));
    }

    /** False where it is plain that the pattern could never deliver anything. */
    public boolean maySubscribe(Glob pattern) {
        if (subscribe != null && !pattern.isLiteral() && DeadLetters.maySelectAny(pattern)) {
            return !subscribe.isEmpty();
        }
        return mayOverlap(subscribe, pattern);
    }

    /** Whether the client may answer requests under the tag in the first bytes of the array. */
    public boolean mayServe(byte[] tag, int length) {
        return serve == null || anyMatches(serve, tag, length);
    }

    /** False where it is plain that a server of the pattern could never get a request. */
    public boolean mayServe(Glob pattern) {
        return mayOverlap(serve, pattern);
    }

    private static boolean mayOverlap(@Nullable List<Glob> globs, Glob pattern) {
        if (globs == null) {
            return true;
        }
        byte[] prefix = pattern.prefix();
        return pattern.isLiteral()
                ? anyMatches(globs, prefix, prefix.length)
                : globs.stream().anyMatch(allowed -> oneStartsTheOther(allowed.prefix(), prefix));
    }

    /** The longest hold that the rules allow it. */
    public Duration longestHold() {
        return longestHold;
    }

    /** Whether the client may read the status. */
    public boolean maySeeStatus() {
        return rules == null || rules.stream().anyMatch(rule -> rule.action() == Rule.Action.STATUS);
    }

    /** Whether the client may join the group with this name. */
    public boolean mayJoin(String group) {
        List<Glob> names = patternsFor(Rule.Action.GROUP);
        return names == null || names.stream().anyMatch(name -> name.matches(group));
    }

    /** Whether the client may delete groups. */
    public boolean isAdmin() {
        return rules == null || rules.stream().anyMatch(rule -> rule.action() == Rule.Action.ADMIN);
    }

    /** The patterns of its rules for an action, or null if the hub has no rules. Each call compiles them anew. */
    public @Nullable List<Glob> patternsFor(Rule.Action action) {
        return allowed(rules, action, sender);
    }

    /** The refusal of an action, which is worded to follow "to". */
    public SluiceException denied(String action) {
        return new SluiceException(
                SluiceException.Reason.DENIED,
                sender.proof() == Sender.Proof.NONE
                        ? "denied: the hub has rules and cannot verify who asks to " + action
                                + "; connect over unix:, or over tls:// with a client certificate"
                        : "denied: no rule of the hub allows " + Text.quote(who(sender)) + " to " + action);
    }

    long version() {
        return version;
    }

    Sender sender() {
        return sender;
    }

    private static boolean anyMatches(List<Glob> globs, byte[] tag, int length) {
        for (int i = 0; i < globs.size(); i++) {
            if (DeadLetters.covers(globs.get(i), tag, length)) {
                return true;
            }
        }
        return false;
    }

    private static List<String> texts(List<Glob> globs) {
        return globs.stream().map(Glob::toString).toList();
    }

    private static boolean oneStartsTheOther(byte[] one, byte[] other) {
        int shared = Math.min(one.length, other.length);
        return Arrays.equals(one, 0, shared, other, 0, shared);
    }

    private static @Nullable List<Glob> allowed(@Nullable List<Rule> rules, Rule.Action action, Sender sender) {
        if (rules == null) {
            return null;
        }
        return rules.stream()
                .filter(rule -> rule.action() == action)
                .map(rule -> Glob.compile(rule.pattern().replace("{name}", Glob.quote(sender.identity()))))
                .toList();
    }
}
