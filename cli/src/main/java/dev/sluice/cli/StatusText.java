package dev.sluice.cli;

import dev.sluice.Status;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A hub's status as lines for people. */
final class StatusText {
    private StatusText() {}

    static List<String> lines(Status status) {
        Status.Traffic traffic = status.traffic();
        Status.Log log = status.log();
        List<String> lines = new ArrayList<>();
        lines.add("hub      " + String.join(" ", status.addresses()));
        lines.add("         up " + Human.duration(status.uptime()) + ", " + status.io() + ", events up to "
                + Human.bytes(status.maxEventSize()));
        lines.add("traffic  " + Human.decimal(traffic.eventsPerSecond()) + " events/s, "
                + Human.bytes((long) traffic.bytesPerSecond()) + "/s; in all " + Human.count(traffic.events(), "event")
                + ", " + Human.bytes(traffic.bytes()));
        lines.add("         publishers " + (traffic.paused() ? "PAUSED" : "not paused") + ", "
                + Human.count(traffic.expiredHolds(), "expired hold"));
        lines.add("log      " + Human.bytes(log.used()) + " of " + Human.bytes(log.size()) + " used, reaching back "
                + Human.duration(log.reach()));
        status.store().ifPresent(store -> addStore(lines, store));
        status.groups().forEach(group -> addGroup(lines, group));
        status.clients().forEach(client -> addClient(lines, client));
        if (!status.disconnects().isEmpty()) {
            lines.add("");
            lines.add("recent disconnects");
        }
        for (Status.Disconnect gone : status.disconnects()) {
            lines.add("  " + gone.time().truncatedTo(ChronoUnit.SECONDS) + "  " + gone.client() + ": " + gone.reason());
        }
        return lines.stream().map(Text::escape).toList();
    }

    /** A line for each subscription whose oldest event has waited longer than the limit. */
    static List<String> lagging(Status status, Duration limit) {
        List<String> lines = new ArrayList<>();
        for (Status.Client client : status.clients()) {
            for (Status.Feed feed : client.subscriptions()) {
                if (feed.oldestAge().compareTo(limit) > 0) {
                    lines.add("lagging: " + patterns(feed.patterns()) + " of " + name(client) + " is "
                            + Human.duration(feed.oldestAge()) + " and " + Human.count(feed.backlog(), "event")
                            + " behind; the limit is " + Human.duration(limit));
                }
            }
        }
        return lines;
    }

    private static void addStore(List<String> lines, Status.Store store) {
        lines.add("store    " + Human.bytes(store.used()) + " of " + Human.bytes(store.size()) + " used, "
                + store.oldest()
                        .map(time -> "oldest event " + time.truncatedTo(ChronoUnit.SECONDS))
                        .orElse("no events")
                + (store.full() ? ", DISK FULL" : ""));
        lines.add("         sync "
                + (store.syncPeriod().isZero() ? "always" : "every " + Human.duration(store.syncPeriod()))
                + ", " + Human.count(store.syncs(), "sync")
                + (store.syncs() == 0
                        ? ""
                        : "; lately " + millis(store.meanSync()) + " on average, " + millis(store.longestSync())
                                + " at most"));
    }

    /** A sync often takes less than a millisecond. */
    private static String millis(Duration time) {
        return String.format(Locale.ROOT, "%.2fms", time.toNanos() / 1e6);
    }

    private static void addGroup(List<String> lines, Status.Group group) {
        lines.add("");
        lines.add("group    " + Text.quote(group.name()) + " on " + patterns(group.patterns())
                + (group.ordered() ? ", ordered" : "") + ", "
                + Human.count(group.members().size(), "member"));
        lines.add("         backlog " + group.backlog() + ", redeliveries " + group.redeliveries() + ", dead letters "
                + group.deadLetters() + ", lost " + group.lost() + (group.holding() ? ", HOLDING publishers" : ""));
        for (Status.Member member : group.members()) {
            lines.add("  member " + Human.sender(member.sender()) + ": " + member.inFlight() + " in flight"
                    + (member.stuck() ? ", STUCK" : ""));
        }
    }

    private static void addClient(List<String> lines, Status.Client client) {
        lines.add("");
        lines.add("client   " + name(client) + (client.self() ? ", this command" : "")
                + (client.connections().isEmpty() ? ", CUT OFF" : ""));
        for (Status.Connection link : client.connections()) {
            // Someone else's server does not tell of its sockets.
            if (link.hubEnd().sndbuf() == 0) {
                continue;
            }
            lines.add("  %-4s   %s; sndbuf/rcvbuf: hub %s, client %s"
                    .formatted(link.role(), link.peer(), socket(link.hubEnd()), socket(link.clientEnd())));
        }
        for (Status.Feed feed : client.subscriptions()) {
            lines.add("  sub    " + patterns(feed.patterns()) + ": backlog " + feed.backlog() + ", oldest "
                    + Human.duration(feed.oldestAge()) + ", lost " + feed.lost() + ", hold "
                    + Human.duration(feed.hold()) + (feed.holding() ? ", HOLDING publishers" : "")
                    + (feed.cutLoose() ? ", CUT LOOSE" : ""));
        }
    }

    private static String name(Status.Client client) {
        return Human.sender(client.sender())
                + (client.pid().isPresent() ? ", pid " + client.pid().getAsLong() : "");
    }

    private static String patterns(List<String> patterns) {
        return patterns.stream().map(Text::quote).collect(Collectors.joining(" "));
    }

    private static String socket(Status.Socket end) {
        return Human.bytes(end.sndbuf()) + "/" + Human.bytes(end.rcvbuf()) + " (" + end.io() + ")";
    }
}
