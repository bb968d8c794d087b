package dev.sluice;

import dev.sluice.syntax.Text;
import java.time.Duration;

/**
 * How a subscription takes part in a group. A group is a named position in the hub, whose members share its events.
 * Immutable.
 *
 * @see Bus#join
 */
public final class Membership {
    /** The longest name of a group, in bytes of UTF-8. */
    public static final int MAX_NAME_BYTES = 128;

    /** How often an event is tried before it becomes a dead letter. */
    public static final int MAX_ATTEMPTS = 5;

    private static final int MAX_IN_FLIGHT = 4096;
    private static final Duration MAX_TIME = Duration.ofDays(365);

    private final String group;
    private final int maxInFlight;
    private final Duration ackTimeout;
    private final Duration backoff;
    private final boolean ordered;

    private Membership(String group, int maxInFlight, Duration ackTimeout, Duration backoff, boolean ordered) {
        this.group = group;
        this.maxInFlight = maxInFlight;
        this.ackTimeout = ackTimeout;
        this.backoff = backoff;
        this.ordered = ordered;
    }

    /**
     * Joins the group with this name, with at most 64 events in flight, 30 s for each, and a back-off of 1 s.
     *
     * @throws IllegalArgumentException unless the name is 1 to 128 bytes of UTF-8 with no control character
     */
    public static Membership of(String group) {
        Text.checkedLength("group's name", group, MAX_NAME_BYTES);
        return new Membership(group, 64, Duration.ofSeconds(30), Duration.ofSeconds(1), false);
    }

    /**
     * Sets how many events the member may have been sent and not handled yet, from 1 to 4,096. With 1, slow work is shared
     * most evenly.
     */
    public Membership withMaxInFlight(int events) {
        if (events < 1 || events > MAX_IN_FLIGHT) {
            throw new IllegalArgumentException(
                    "the most events in flight is " + events + " but must be 1 to " + MAX_IN_FLIGHT);
        }
        return new Membership(group, events, ackTimeout, backoff, ordered);
    }

    /**
     * Sets how long the handler may take for one event. After that, everything that the member has in flight goes to
     * others, and it gets nothing more until its handler returns.
     */
    public Membership withAckTimeout(Duration timeout) {
        return new Membership(group, maxInFlight, checked("time to acknowledge an event", timeout), backoff, ordered);
    }

    /** Sets how long an event that failed here waits for its second attempt. Each further wait is twice as long. */
    public Membership withBackoff(Duration first) {
        return new Membership(group, maxInFlight, ackTimeout, checked("back-off", first), ordered);
    }

    /**
     * Asks for strict order: the whole group has one event in flight, and a failed event is tried again before any later
     * one. The first member decides this for the group, and a member that differs is refused.
     */
    public Membership ordered() {
        return new Membership(group, maxInFlight, ackTimeout, backoff, true);
    }

    /** The group's name. */
    public String group() {
        return group;
    }

    /** How many events the member may have in flight. */
    public int maxInFlight() {
        return maxInFlight;
    }

    /** How long its handler may take for one event. */
    public Duration ackTimeout() {
        return ackTimeout;
    }

    /** How long a failed event waits for its second attempt. */
    public Duration backoff() {
        return backoff;
    }

    /** Whether it asks for strict order. */
    public boolean isOrdered() {
        return ordered;
    }

    private static Duration checked(String what, Duration time) {
        if (time.compareTo(MAX_TIME) > 0 || time.isNegative() || time.toMillis() == 0) {
            throw new IllegalArgumentException("the " + what + " is " + time + " but must be 1ms to 365 days");
        }
        return time;
    }
}
