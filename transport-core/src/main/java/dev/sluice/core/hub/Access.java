package dev.sluice.core.hub;

import dev.sluice.Rule;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the rules allow one client. Immutable. */
final class Access {
    private final Sender sender;
    private final @Nullable List<Glob> publish;
    private final @Nullable List<Glob> subscribe;
    private final @Nullable List<Glob> status;

    Access(List<Rule> rules, Sender sender) {
        this.sender = sender;
        this.publish = allowed(rules, Rule.Action.PUBLISH, sender);
        this.subscribe = allowed(rules, Rule.Action.SUBSCRIBE, sender);
        this.status = allowed(rules, Rule.Action.STATUS, sender);
    }

    /** How rules and messages spell a verified identity. */
    static String who(Sender sender) {
        return switch (sender.proof()) {
            case OS_USER -> "user:" + sender.identity();
            case CERTIFICATE -> "cert:" + sender.identity();
            case NONE -> "unverified";
        };
    }

    static boolean anyMatches(List<Glob> globs, byte[] tag, int length) {
        for (int i = 0; i < globs.size(); i++) {
            if (globs.get(i).matches(tag, length)) {
                return true;
            }
        }
        return false;
    }

    boolean isUnrestricted() {
        return publish == null;
    }

    boolean mayPublish(byte[] tag, int length) {
        return publish == null || anyMatches(publish, tag, length);
    }

    boolean mayReceive(byte[] tag, int length) {
        return subscribe == null || anyMatches(subscribe, tag, length);
    }

    /** False where it is plain that the pattern could never deliver anything. */
    boolean maySubscribe(Glob pattern) {
        if (subscribe == null) {
            return true;
        }
        byte[] prefix = pattern.prefix();
        return pattern.isLiteral()
                ? mayReceive(prefix, prefix.length)
                : subscribe.stream().anyMatch(allowed -> oneStartsTheOther(allowed.prefix(), prefix));
    }

    boolean maySeeStatus() {
        return status == null || !status.isEmpty();
    }

    SluiceException denied(String action) {
        return new SluiceException(
                SluiceException.Reason.DENIED,
                sender.proof() == Sender.Proof.NONE
                        ? "denied: the hub has rules and cannot verify who asks to " + action
                                + "; connect over unix:, or over tls:// with a client certificate"
                        : "denied: no rule of the hub allows " + Text.quote(who(sender)) + " to " + action);
    }

    private static boolean oneStartsTheOther(byte[] one, byte[] other) {
        int shared = Math.min(one.length, other.length);
        return Arrays.equals(one, 0, shared, other, 0, shared);
    }

    private static @Nullable List<Glob> allowed(List<Rule> rules, Rule.Action action, Sender sender) {
        if (rules.isEmpty()) {
            return null;
        }
        return rules.stream()
                .filter(rule -> rule.action() == action && sender.proof() != Sender.Proof.NONE)
                .filter(rule -> Glob.compile(rule.who()).matches(who(sender)))
                .map(rule -> Glob.compile(rule.pattern().replace("{name}", Glob.quote(sender.identity()))))
                .toList();
    }
}
