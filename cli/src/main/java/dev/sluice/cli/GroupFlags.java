package dev.sluice.cli;

import dev.sluice.Membership;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags with which {@code tail} joins a group. */
final class GroupFlags {
    @Option(
            names = "--group",
            paramLabel = "NAME",
            description =
                    "Share the events with this group's other members, and acknowledge each line once it is flushed.")
    private @Nullable String group;

    @Option(
            names = "--max-in-flight",
            paramLabel = "N",
            description = "With --group: take at most N events ahead. The default is 64.")
    private @Nullable Integer maxInFlight;

    @Option(
            names = "--ack-timeout",
            paramLabel = "TIME",
            description = "With --group: give its events to others if one line takes this long. The default is 30s.")
    private @Nullable Duration ackTimeout;

    @Option(names = "--ordered", description = "With --group: keep strict order, with one event in flight in all.")
    private boolean ordered;

    /** The membership that they ask for, or null without {@code --group}. */
    @Nullable
    Membership membership() {
        if (group == null) {
            if (maxInFlight != null || ackTimeout != null || ordered) {
                throw new IllegalArgumentException(
                        "--max-in-flight, --ack-timeout and --ordered are for a member of a group; add --group NAME");
            }
            return null;
        }
        Membership terms = Membership.of(group);
        terms = maxInFlight == null ? terms : terms.withMaxInFlight(maxInFlight);
        terms = ackTimeout == null ? terms : terms.withAckTimeout(ackTimeout);
        return ordered ? terms.ordered() : terms;
    }
}
