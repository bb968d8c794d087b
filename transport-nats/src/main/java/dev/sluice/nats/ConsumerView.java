package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.listOf;
import static io.nats.client.support.JsonValueUtils.readBoolean;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readObject;
import static io.nats.client.support.JsonValueUtils.readString;
import static io.nats.client.support.JsonValueUtils.readValue;

import dev.sluice.Sender;
import dev.sluice.Status;
import io.nats.client.support.JsonValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A JetStream consumer at one moment.
 *
 * @param info the server's answer about it
 */
record ConsumerView(JsonValue info) {
    private static final Status.Socket UNKNOWN = new Status.Socket("nats", 0, 0);

    /** A replica answers its leader every second. */
    private static final Duration REPLICA_SILENCE = Duration.ofSeconds(2);

    /** The clients that have subscriptions. The servers tell an ordinary user of no others. */
    static List<Status.Client> clients(List<ConsumerView> consumers, Map<String, Duration> ages, String self) {
        Map<String, List<ConsumerView>> byClient = consumers.stream()
                .filter(consumer -> consumer.name().startsWith(Feed.PREFIX))
                .collect(Collectors.groupingBy(
                        consumer -> consumer.name().substring(0, consumer.name().lastIndexOf('-')),
                        TreeMap::new,
                        Collectors.toList()));
        List<Status.Client> clients = new ArrayList<>();
        byClient.forEach((id, own) -> clients.add(new Status.Client(
                new Sender(Sender.Proof.NONE, "", own.get(0).words().get(0)),
                OptionalLong.empty(),
                id.equals(Feed.PREFIX + self),
                List.of(new Status.Connection("pub", "JetStream", UNKNOWN, UNKNOWN)),
                own.stream().map(consumer -> consumer.feed(ages)).toList())));
        return clients;
    }

    String name() {
        return readString(info, "name", "");
    }

    JsonValue config() {
        return readObject(info, "config");
    }

    /** How many messages pass its filter and are not delivered or not acknowledged. */
    long backlog() {
        return readLong(info, "num_pending", 0) + inFlight();
    }

    /** The sequence number up to which it has nothing left to do. */
    long done() {
        return readLong(readObject(info, inFlight() == 0 ? "delivered" : "ack_floor"), "stream_seq", 0);
    }

    /** The sequence number after which it began. */
    long start() {
        return readLong(config(), "opt_start_seq", 1) - 1;
    }

    boolean isOrdered() {
        return readLong(config(), "max_ack_pending", 0) == 1;
    }

    /** Whether a server that is up, and should keep a copy of it, has not answered its leader lately or ever. */
    boolean hasSilentReplica() {
        return listOf(readValue(readObject(info, "cluster"), "replicas"), replica -> replica).stream()
                .filter(replica -> !readBoolean(replica, "offline"))
                .mapToLong(replica -> readLong(replica, "active", 0))
                .anyMatch(silence -> silence == 0 || silence > REPLICA_SILENCE.toNanos());
    }

    boolean isGroup() {
        return name().startsWith(GroupConsumer.PREFIX) && words().size() > 1;
    }

    String groupName() {
        return words().get(1);
    }

    /** The servers do not know members. Each has either asked for an event or has one, so those stand for them. */
    Status.Group group(long deadLetters) {
        var unknown = new Sender(Sender.Proof.NONE, "", "");
        List<Status.Member> members = Stream.concat(
                        Stream.generate(() -> new Status.Member(unknown, 1, false))
                                .limit(inFlight()),
                        Stream.generate(() -> new Status.Member(unknown, 0, false))
                                .limit(readLong(info, "num_waiting", 0)))
                .toList();
        List<String> words = words();
        return new Status.Group(
                groupName(),
                words.subList(2, words.size()),
                isOrdered(),
                members,
                backlog(),
                readLong(info, "num_redelivered", 0),
                deadLetters,
                0,
                false);
    }

    private long inFlight() {
        return readLong(info, "num_ack_pending", 0);
    }

    /** Those of its description. */
    private List<String> words() {
        return Selection.wordsOf(readString(config(), "description", ""));
    }

    private Status.Feed feed(Map<String, Duration> ages) {
        List<String> words = words();
        return new Status.Feed(
                words.subList(1, words.size()),
                Duration.ZERO,
                backlog(),
                ages.getOrDefault(name(), Duration.ZERO),
                0,
                false,
                false);
    }
}
