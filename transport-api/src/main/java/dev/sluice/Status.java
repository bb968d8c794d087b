package dev.sluice;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A hub at one moment. Sizes are in bytes.
 *
 * @param addresses where it listens
 * @param io its I/O backend: {@code epoll}, {@code kqueue} or {@code nio}
 * @param uptime how long it has run
 * @param maxEventSize the largest payload that it takes
 * @param traffic what it has accepted
 * @param log how full its log is
 * @param clients who is connected, and who was cut off and may still return
 * @param disconnects the latest closed connections, oldest first
 * @param store its store, if it keeps its log on disk
 * @param groups its groups, oldest first
 */
public record Status(
        List<String> addresses,
        String io,
        Duration uptime,
        long maxEventSize,
        Traffic traffic,
        Log log,
        List<Client> clients,
        List<Disconnect> disconnects,
        Optional<Store> store,
        List<Group> groups) {
    /** Makes the status of a hub without a store or groups. */
    public Status(
            List<String> addresses,
            String io,
            Duration uptime,
            long maxEventSize,
            Traffic traffic,
            Log log,
            List<Client> clients,
            List<Disconnect> disconnects) {
        this(addresses, io, uptime, maxEventSize, traffic, log, clients, disconnects, Optional.empty(), List.of());
    }

    /**
     * Accepted events.
     *
     * @param events how many since the start
     * @param bytes their payload bytes
     * @param eventsPerSecond the mean over the last five seconds
     * @param bytesPerSecond the same for payload bytes
     * @param paused whether publishers are waiting for a subscription now
     * @param expiredHolds how often a subscription has been cut loose
     */
    public record Traffic(
            long events,
            long bytes,
            double eventsPerSecond,
            double bytesPerSecond,
            boolean paused,
            long expiredHolds) {}

    /**
     * The log.
     *
     * @param size its budget
     * @param used what its events take
     * @param reach the age of its oldest event; zero when it is empty
     */
    public record Log(long size, long used, Duration reach) {}

    /**
     * The log on disk.
     *
     * @param size its budget, {@code storeSize}
     * @param used what its files take
     * @param oldest when its oldest event was accepted; empty when it has none
     * @param full whether the disk is full, so that the hub takes no events
     * @param syncPeriod how often it syncs; zero for {@code sync=always}
     * @param syncs how often it has synced since the hub's start
     * @param meanSync how long the latest syncs took on average, of at most 256
     * @param longestSync how long the slowest of those took
     */
    public record Store(
            long size,
            long used,
            Optional<Instant> oldest,
            boolean full,
            Duration syncPeriod,
            long syncs,
            Duration meanSync,
            Duration longestSync) {}

    /**
     * A client.
     *
     * @param sender its verified identity and claimed name
     * @param pid its process id, where the kernel tells it
     * @param self whether it is the client that asked for this status
     * @param connections its open connections; none while it is cut off
     * @param subscriptions its subscriptions
     */
    public record Client(
            Sender sender, OptionalLong pid, boolean self, List<Connection> connections, List<Feed> subscriptions) {}

    /**
     * A connection.
     *
     * @param role {@code pull} for the one that carries events to the hub, {@code pub} for the one from it
     * @param peer where it comes from
     * @param hubEnd the hub's socket
     * @param clientEnd the client's socket, as the client claims
     */
    public record Connection(String role, String peer, Socket hubEnd, Socket clientEnd) {}

    /**
     * One end of a connection. Sizes compare with the settings: Linux's doubling for bookkeeping is taken out.
     *
     * @param io the I/O backend
     * @param sndbuf the granted send buffer
     * @param rcvbuf the granted receive buffer
     */
    public record Socket(String io, int sndbuf, int rcvbuf) {}

    /**
     * A subscription, as the hub feeds it.
     *
     * @param patterns its patterns
     * @param hold its hold, after the hub's cap
     * @param backlog matching events not yet handled, in the log or in the client's queue
     * @param oldestAge the age of the oldest of them, or of one that the log dropped while the client was silent;
     *     zero when there is none
     * @param lost matching events that the log dropped before they were sent
     * @param holding whether publishers are waiting for it now
     * @param cutLoose whether it has used up its hold, so that nobody waits for it
     */
    public record Feed(
            List<String> patterns,
            Duration hold,
            long backlog,
            Duration oldestAge,
            long lost,
            boolean holding,
            boolean cutLoose) {}

    /**
     * A group.
     *
     * @param name its name
     * @param patterns its patterns
     * @param ordered whether it keeps strict order
     * @param members its present members
     * @param backlog its events that are not acknowledged yet, those in flight included
     * @param redeliveries how often an event has gone out again after a failed attempt
     * @param deadLetters how many events have failed all their attempts
     * @param lost how many events the log is known to have dropped before they were acknowledged
     * @param holding whether publishers are waiting for it now
     */
    public record Group(
            String name,
            List<String> patterns,
            boolean ordered,
            List<Member> members,
            long backlog,
            long redeliveries,
            long deadLetters,
            long lost,
            boolean holding) {}

    /**
     * A member of a group.
     *
     * @param sender its client's verified identity and claimed name
     * @param inFlight the events that it has been given and has not answered for
     * @param stuck whether it has run out of time for an event, and gets nothing until its handler returns
     */
    public record Member(Sender sender, int inFlight, boolean stuck) {}

    /**
     * A closed connection.
     *
     * @param time when it closed
     * @param client who it was, as far as the hub knew
     * @param reason why it closed
     */
    public record Disconnect(Instant time, String client, String reason) {}
}
