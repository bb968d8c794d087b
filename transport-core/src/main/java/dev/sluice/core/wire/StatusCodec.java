package dev.sluice.core.wire;

import dev.sluice.Data;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** The status as a msgpack map, to which later versions can add keys. */
public final class StatusCodec {
    private StatusCodec() {}

    /** Encodes a status. */
    public static byte[] encode(Status status) {
        Status.Traffic traffic = status.traffic();
        var map = new HashMap<String, Object>(Map.ofEntries(
                Map.entry("addresses", status.addresses()),
                Map.entry("io", status.io()),
                Map.entry("uptimeMs", status.uptime().toMillis()),
                Map.entry("maxEventSize", status.maxEventSize()),
                Map.entry("events", traffic.events()),
                Map.entry("bytes", traffic.bytes()),
                Map.entry("eventsPerSecond", traffic.eventsPerSecond()),
                Map.entry("bytesPerSecond", traffic.bytesPerSecond()),
                Map.entry("paused", traffic.paused()),
                Map.entry("expiredHolds", traffic.expiredHolds()),
                Map.entry("logSize", status.log().size()),
                Map.entry("logUsed", status.log().used()),
                Map.entry("logReachMs", status.log().reach().toMillis()),
                Map.entry("clients", each(status.clients(), StatusCodec::fromClient)),
                Map.entry("disconnects", each(status.disconnects(), StatusCodec::fromDisconnect))));
        status.store().ifPresent(store -> map.put("store", fromStore(store)));
        if (!status.groups().isEmpty()) {
            map.put("groups", each(status.groups(), StatusCodec::fromGroup));
        }
        return Payload.of(map).toByteArray();
    }

    /** Decodes a status, or throws a {@link SluiceException}. */
    public static Status decode(byte[] bytes) {
        Data map = Payload.wrap(bytes).data();
        return new Status(
                each(map.getList("addresses"), String::valueOf),
                map.getString("io"),
                Duration.ofMillis(map.getLong("uptimeMs")),
                map.getLong("maxEventSize"),
                new Status.Traffic(
                        map.getLong("events"),
                        map.getLong("bytes"),
                        map.getDouble("eventsPerSecond"),
                        map.getDouble("bytesPerSecond"),
                        map.getBoolean("paused"),
                        map.getLong("expiredHolds")),
                new Status.Log(
                        map.getLong("logSize"), map.getLong("logUsed"), Duration.ofMillis(map.getLong("logReachMs"))),
                maps(map, "clients", StatusCodec::toClient),
                maps(map, "disconnects", StatusCodec::toDisconnect),
                map.containsKey("store") ? Optional.of(toStore(map.getMap("store"))) : Optional.empty(),
                map.containsKey("groups") ? maps(map, "groups", StatusCodec::toGroup) : List.of());
    }

    private static Map<String, Object> fromGroup(Status.Group group) {
        return Map.of(
                "name", group.name(),
                "patterns", group.patterns(),
                "ordered", group.ordered(),
                "members", each(group.members(), StatusCodec::fromMember),
                "backlog", group.backlog(),
                "redeliveries", group.redeliveries(),
                "deadLetters", group.deadLetters(),
                "lost", group.lost(),
                "holding", group.holding());
    }

    private static Status.Group toGroup(Data map) {
        return new Status.Group(
                map.getString("name"),
                each(map.getList("patterns"), String::valueOf),
                map.getBoolean("ordered"),
                maps(map, "members", StatusCodec::toMember),
                map.getLong("backlog"),
                map.getLong("redeliveries"),
                map.getLong("deadLetters"),
                map.getLong("lost"),
                map.getBoolean("holding"));
    }

    private static Map<String, Object> fromMember(Status.Member member) {
        return Map.of(
                "sender", Envelope.encode(member.sender()), "inFlight", member.inFlight(), "stuck", member.stuck());
    }

    private static Status.Member toMember(Data map) {
        byte[] sender = map.getBytes("sender");
        return new Status.Member(
                Envelope.decodeSender(sender, 0, sender.length),
                (int) map.getLong("inFlight"),
                map.getBoolean("stuck"));
    }

    private static Map<String, Object> fromStore(Status.Store store) {
        return Map.of(
                "size", store.size(),
                "used", store.used(),
                "oldestMs", store.oldest().map(Instant::toEpochMilli).orElse(0L),
                "full", store.full(),
                "syncPeriodMs", store.syncPeriod().toMillis(),
                "syncs", store.syncs(),
                "meanSyncNs", store.meanSync().toNanos(),
                "longestSyncNs", store.longestSync().toNanos());
    }

    private static Status.Store toStore(Data map) {
        long oldest = map.getLong("oldestMs");
        return new Status.Store(
                map.getLong("size"),
                map.getLong("used"),
                oldest == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(oldest)),
                map.getBoolean("full"),
                Duration.ofMillis(map.getLong("syncPeriodMs")),
                map.getLong("syncs"),
                Duration.ofNanos(map.getLong("meanSyncNs")),
                Duration.ofNanos(map.getLong("longestSyncNs")));
    }

    private static Map<String, Object> fromClient(Status.Client client) {
        return Map.of(
                "sender", Envelope.encode(client.sender()),
                "pid", client.pid().orElse(0),
                "self", client.self(),
                "connections", each(client.connections(), StatusCodec::fromConnection),
                "subscriptions", each(client.subscriptions(), StatusCodec::fromFeed));
    }

    private static Status.Client toClient(Data map) {
        byte[] sender = map.getBytes("sender");
        long pid = map.getLong("pid");
        return new Status.Client(
                Envelope.decodeSender(sender, 0, sender.length),
                pid == 0 ? OptionalLong.empty() : OptionalLong.of(pid),
                map.getBoolean("self"),
                maps(map, "connections", StatusCodec::toConnection),
                maps(map, "subscriptions", StatusCodec::toFeed));
    }

    private static Map<String, Object> fromConnection(Status.Connection connection) {
        return Map.of(
                "role", connection.role(),
                "peer", connection.peer(),
                "hubEnd", fromSocket(connection.hubEnd()),
                "clientEnd", fromSocket(connection.clientEnd()));
    }

    private static Status.Connection toConnection(Data map) {
        return new Status.Connection(
                map.getString("role"),
                map.getString("peer"),
                toSocket(map.getMap("hubEnd")),
                toSocket(map.getMap("clientEnd")));
    }

    private static Map<String, Object> fromSocket(Status.Socket socket) {
        return Map.of("io", socket.io(), "sndbuf", socket.sndbuf(), "rcvbuf", socket.rcvbuf());
    }

    private static Status.Socket toSocket(Data map) {
        return new Status.Socket(map.getString("io"), (int) map.getLong("sndbuf"), (int) map.getLong("rcvbuf"));
    }

    private static Map<String, Object> fromFeed(Status.Feed feed) {
        return Map.of(
                "patterns", feed.patterns(),
                "holdMs", feed.hold().toMillis(),
                "backlog", feed.backlog(),
                "oldestAgeMs", feed.oldestAge().toMillis(),
                "lost", feed.lost(),
                "holding", feed.holding(),
                "cutLoose", feed.cutLoose());
    }

    private static Status.Feed toFeed(Data map) {
        return new Status.Feed(
                each(map.getList("patterns"), String::valueOf),
                Duration.ofMillis(map.getLong("holdMs")),
                map.getLong("backlog"),
                Duration.ofMillis(map.getLong("oldestAgeMs")),
                map.getLong("lost"),
                map.getBoolean("holding"),
                map.getBoolean("cutLoose"));
    }

    private static Map<String, Object> fromDisconnect(Status.Disconnect gone) {
        return Map.of("timeMs", gone.time().toEpochMilli(), "client", gone.client(), "reason", gone.reason());
    }

    private static Status.Disconnect toDisconnect(Data map) {
        return new Status.Disconnect(
                Instant.ofEpochMilli(map.getLong("timeMs")), map.getString("client"), map.getString("reason"));
    }

    private static <T> List<T> maps(Data parent, String key, Function<Data, T> reader) {
        return each(parent.getList(key), item -> {
            if (item instanceof Data map) {
                return reader.apply(map);
            }
            throw Wire.violation("the status has something other than a map under " + key);
        });
    }

    private static <A, B> List<B> each(List<? extends A> items, Function<A, B> convert) {
        return items.stream().map(convert).toList();
    }
}
