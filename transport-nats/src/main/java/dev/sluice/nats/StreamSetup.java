package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readBoolean;
import static io.nats.client.support.JsonValueUtils.readLong;
import static io.nats.client.support.JsonValueUtils.readString;
import static io.nats.client.support.JsonValueUtils.readStringList;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import io.nats.client.NUID;
import io.nats.client.support.JsonValue;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Sluice asks of a stream: the configuration of a new one, and the checks of one that exists. */
final class StreamSetup {
    private static final Set<Integer> NO_JETSTREAM = Set.of(10_039, 10_076);
    private static final int SUBJECTS_OVERLAP = 10_065;
    private static final int NOT_A_CLUSTER = 10_074;
    private static final int INVALID_CONFIG = 10_052;

    private final NatsConfig config;
    private final String subjects;
    private final String name;

    StreamSetup(NatsConfig config) {
        this.config = config;
        this.subjects = new Subjects(config.stream()).all();
        this.name = "the stream " + Text.quote(config.stream());
    }

    /** The description is unique, since a cluster gives a stream a new creation time when an equal one is created again. */
    MapBuilder configuration() {
        return mapBuilder()
                .put("name", config.stream())
                .put("description", "Sluice events, " + NUID.nextGlobal())
                .put("subjects", new JsonValue(List.of(new JsonValue(subjects))))
                .put("retention", "limits")
                .put("storage", "file")
                .put("discard", "old")
                .put("num_replicas", config.replicas())
                .put("max_bytes", config.storeSize())
                .put("max_age", config.storeAge().toNanos());
    }

    /**
     * Why the stream cannot be used, or null if it can.
     *
     * @param first whether this client has never used it; an operator may change its limits under running clients
     */
    @Nullable
    SluiceException conflictWith(JsonValue found, boolean first) {
        List<String> conflicts = new ArrayList<>();
        compare(conflicts, "subjects", String.join(",", readStringList(found, "subjects")), subjects);
        compare(conflicts, "retention", readString(found, "retention", "limits"), "limits");
        compare(conflicts, "no_ack", readBoolean(found, "no_ack"), false);
        compare(conflicts, "max_msgs_per_subject", Math.max(0, readLong(found, "max_msgs_per_subject", 0)), 0L);
        if (first && config.given().contains("replicas")) {
            compare(conflicts, "num_replicas (replicas)", readLong(found, "num_replicas", 1), config.replicas());
        }
        if (first && config.given().contains("storeSize")) {
            compare(conflicts, "max_bytes (storeSize)", readLong(found, "max_bytes", -1), config.storeSize());
        }
        if (first && config.given().contains("storeAge")) {
            Duration age = Duration.ofNanos(readLong(found, "max_age", 0));
            compare(conflicts, "max_age (storeAge)", Deadline.spell(age), Deadline.spell(config.storeAge()));
        }
        return conflicts.isEmpty()
                ? null
                : new SluiceException(
                        Reason.DENIED,
                        name + " exists with " + String.join(", and ", conflicts) + "; Sluice never changes a stream,"
                                + " so change the address's settings, edit the stream, or name another with stream=");
    }

    /** Why reading or creating the stream cannot succeed, or null if it may on another attempt. */
    @Nullable
    SluiceException refusalIn(Reply reply, Link link) {
        if (NO_JETSTREAM.contains(reply.errorCode())
                || (reply.kind() == Reply.Kind.UNDELIVERED && !link.hasJetStream())) {
            return new SluiceException(
                    Reason.UNSUPPORTED,
                    "the NATS server at " + link.server + " has no JetStream for this user; start it with --jetstream,"
                            + " and enable jetstream in the user's account");
        }
        String opening = "cannot create " + name + ": " + reply.problem();
        return switch (reply.errorCode()) {
            case Reply.NAME_IN_USE -> null;
            case Reply.NO_ROOM ->
                new SluiceException(
                        Reason.LIMIT,
                        opening + " to a storeSize of " + config.storeSize()
                                + " bytes; lower it, or raise the server's max_file_store");
            case SUBJECTS_OVERLAP ->
                new SluiceException(
                        Reason.DENIED, opening + " to " + Text.quote(subjects) + "; choose another name with stream=");
            case NOT_A_CLUSTER ->
                new SluiceException(
                        Reason.UNSUPPORTED,
                        opening + " to replicas=" + config.replicas() + "; use a cluster, or replicas=1");
            case INVALID_CONFIG ->
                new SluiceException(Reason.DENIED, opening + "; change storeSize, storeAge or replicas");
            default -> reply.kind() == Reply.Kind.DENIED ? reply.failure("use " + name) : null;
        };
    }

    private static void compare(List<String> conflicts, String what, Object found, Object wanted) {
        if (!found.equals(wanted)) {
            conflicts.add(what + " " + Text.escape(found.toString()) + " where this client needs " + wanted);
        }
    }
}
