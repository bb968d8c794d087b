package dev.sluice.core.hub.deliver;

import dev.sluice.Status;
import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The hub's state, gathered on the writer loop. Once it is gathered it never changes, and any thread may read it. */
final class StatusSnapshot {
    private final HubContext hub;
    private final Parts parts;
    private final Map<ClientIdentity.Key, Row> rows = new LinkedHashMap<>();
    private final List<Status.Group> groups = new ArrayList<>();
    private final Duration uptime;
    private final Status.Traffic traffic;
    private final Status.Log log;
    private final List<Status.Disconnect> disconnects;

    StatusSnapshot(HubContext hub, Parts parts) {
        this.hub = hub;
        this.parts = parts;
        long nanos = parts.loop().nanoTime();
        Meter meter = parts.router().meter();
        this.uptime = meter.uptime(nanos);
        this.traffic =
                meter.traffic(nanos, parts.pacing().isPaused(), parts.pacing().expiredHolds());
        this.log = logOf(parts.log(), parts.router().routed(), parts.loop().epochMillis());
        this.disconnects = hub.connections().disconnects();
        hub.connections().clients().forEach(client -> rowOf(client).connections.add(client.connection()));
    }

    /** Adds these clients' subscriptions and these groups over the next passes, and then hands itself on. */
    void gather(List<Subscriber> subscribers, List<Group> allGroups, Consumer<StatusSnapshot> then) {
        var subscriptions = new ArrayList<HubSubscription>();
        for (Subscriber subscriber : subscribers) {
            rowOf(subscriber.identity());
            subscriptions.addAll(subscriber.subscriptions());
        }
        parts.scheduler().forEach(subscriptions, this::add, () -> parts.scheduler()
                .forEach(allGroups, this::addGroup, () -> then.accept(this)));
    }

    /** The status as this client sees it, or with null as the hub's owner does. */
    Status statusFor(ClientIdentity.@Nullable Key asker) {
        List<Status.Client> clients = rows.values().stream()
                .map(row -> new Status.Client(
                        row.client.sender(),
                        row.client.pid(),
                        row.client.key().equals(asker),
                        Collections.unmodifiableList(row.connections),
                        Collections.unmodifiableList(row.subscriptions)))
                .toList();
        return new Status(
                List.copyOf(hub.addresses()),
                hub.io(),
                uptime,
                hub.config().maxEventSize(),
                traffic,
                log,
                clients,
                disconnects,
                Optional.ofNullable(hub.store()).map(Store::status),
                Collections.unmodifiableList(groups));
    }

    private void add(HubSubscription subscription, Slice slice) {
        slice.spend((long) Long.BYTES * subscription.filter().patterns().size());
        rowOf(subscription.owner().identity())
                .subscriptions
                .add(subscription.status(parts.loop().epochMillis()));
    }

    private void addGroup(Group group, Slice slice) {
        groups.add(group.status(slice));
    }

    private Row rowOf(ClientIdentity client) {
        return rows.computeIfAbsent(client.key(), key -> new Row(client, new ArrayList<>(), new ArrayList<>()));
    }

    private static Status.Log logOf(EventLog log, long routed, long nowMillis) {
        long used = routed - log.tail();
        long reach = used == 0 ? 0 : Math.max(0, nowMillis - log.millisOf(log.tail()));
        return new Status.Log(log.capacity(), used, Duration.ofMillis(reach));
    }

    private record Row(ClientIdentity client, List<Status.Connection> connections, List<Status.Feed> subscriptions) {}
}
