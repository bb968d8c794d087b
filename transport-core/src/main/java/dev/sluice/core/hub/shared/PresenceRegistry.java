package dev.sluice.core.hub.shared;

import dev.sluice.Presence;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.wire.Role;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Who is present: a client joins with its first connection and leaves with its last. Both loops use it, so it is thread-safe. */
public final class PresenceRegistry {
    /** How many changes a watch may be behind before it needs a new snapshot. */
    public static final int REMEMBERED = 16_384;

    private final Map<ClientIdentity.Key, Stay> stays = new LinkedHashMap<>();
    private final Map<Long, Change> changes = new HashMap<>();
    private long count;
    private @Nullable Snapshot snapshot;
    private @Nullable Runnable onChange;

    /**
     * One stay of a client.
     *
     * @param id the number of the change by which it joined
     */
    public record Member(long id, ClientIdentity.Key key, Sender sender, Instant since) {}

    /**
     * A join or a leave.
     *
     * @param how null for a join
     */
    public record Change(Member member, Presence.@Nullable Departure how) {}

    /**
     * Everyone who was present at one moment.
     *
     * @param next the number of the first change after it
     */
    public record Snapshot(List<Member> members, long next) {}

    /** Sets what is run after each change, which must not block. With null nobody watches, so no change is kept. */
    public synchronized void setListener(@Nullable Runnable listener) {
        onChange = listener;
        if (listener == null) {
            changes.clear();
        }
    }

    /** Who is present now. */
    public synchronized Snapshot snapshot() {
        if (snapshot == null) {
            snapshot = new Snapshot(
                    stays.values().stream().map(stay -> stay.member).toList(), count);
        }
        return snapshot;
    }

    /** The number that the next change will have. */
    public synchronized long count() {
        return count;
    }

    /** A past change, or null if it is forgotten. */
    public synchronized @Nullable Change change(long number) {
        return changes.get(number);
    }

    /** Whether a client has been let in on a pull connection during its stay, as only one that may publish is. */
    public synchronized boolean isPublisher(ClientIdentity.Key client) {
        Stay stay = stays.get(client);
        return stay != null && stay.publisher;
    }

    synchronized void onOpened(ClientIdentity client, long millis) {
        Stay stay = stays.get(client.key());
        if (stay == null) {
            stay = new Stay(new Member(count, client.key(), client.sender(), Instant.ofEpochMilli(millis)));
            stays.put(client.key(), stay);
            record(new Change(stay.member, null));
        }
        stay.connections++;
        stay.publisher |= client.hello().role() == Role.PULL;
        stay.how = Presence.Departure.CUT;
    }

    /** Of a client's two connections, the one that tells more gives the reason. */
    synchronized void onEnded(ClientIdentity client, SluiceException cause) {
        Stay stay = Objects.requireNonNull(stays.get(client.key()));
        if (cause.reason() == Reason.CLOSED) {
            stay.how = Presence.Departure.GOODBYE;
        } else if (cause.getCause() instanceof TimeoutException && stay.how == Presence.Departure.CUT) {
            stay.how = Presence.Departure.TIMEOUT;
        }
        if (--stay.connections == 0) {
            stays.remove(client.key());
            record(new Change(stay.member, stay.how));
        }
    }

    private void record(Change change) {
        snapshot = null;
        long number = count++;
        if (onChange != null) {
            changes.put(number, change);
            changes.remove(number - REMEMBERED);
            onChange.run();
        }
    }

    private static final class Stay {
        final Member member;
        int connections;
        boolean publisher;
        Presence.Departure how = Presence.Departure.CUT;

        Stay(Member member) {
            this.member = member;
        }
    }
}
