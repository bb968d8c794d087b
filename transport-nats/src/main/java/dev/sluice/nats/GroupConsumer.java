package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;
import static io.nats.client.support.JsonValueUtils.readString;

import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The durable consumer that is a group. Its description has a digest of the patterns, the group's name and the patterns. */
final class GroupConsumer {
    /** What the names of these consumers start with. */
    static final String PREFIX = "sluice-group-";

    /** The server takes an event back when its member has been silent for this long. */
    static final Duration ACK_WAIT = Duration.ofSeconds(10);

    private static final int MAX_IDLE_MEMBERS = 4096;

    /** The versions that, when they catch up from a snapshot, overlook the new consumers of a stream that they know. */
    private static final Pattern FORGETFUL = Pattern.compile("2\\.9\\.1[0-4]\\b.*");

    final String name;
    final Selection selection;

    private final String stream;
    private final Membership membership;
    private final String description;

    /** Any thread may make one. */
    GroupConsumer(Context context, Membership membership, List<String> patterns) {
        List<String> sorted = patterns.stream().distinct().sorted().toList();
        this.name = nameOf(membership.group());
        this.selection = new Selection(sorted, context.subjects());
        this.stream = context.config().stream();
        this.membership = membership;
        this.description = Names.digest(String.join("\n", sorted)) + " " + selection.describe(membership.group());
    }

    /** Deletes a group's consumer, and says whether there was one. It tries through an election, until the caller gives up. */
    static void delete(Context context, String group, CompletableFuture<Boolean> answer) {
        context.stream().ask(view -> {
            if (!answer.isDone()) {
                view.link().call("CONSUMER.DELETE." + context.config().stream() + "." + nameOf(group), reply -> {
                    if (reply.isOk() || reply.errorCode() == Reply.CONSUMER_NOT_FOUND) {
                        answer.complete(reply.isOk());
                    } else if (reply.isRefusal()) {
                        answer.completeExceptionally(reply.failure("delete the group " + Text.quote(group)));
                    } else {
                        context.loop().after(StreamReader.PAUSE, () -> delete(context, group, answer));
                    }
                });
            }
        });
    }

    void read(Link link, Consumer<Reply> callback) {
        link.call("CONSUMER.INFO." + stream + "." + name, callback);
    }

    /** Makes it, so that it starts after this sequence number. */
    void create(Link link, long after, Consumer<Reply> callback) {
        MapBuilder config = StartPoint.after(after)
                .put("name", name)
                .put("durable_name", name)
                .put("description", description)
                .put("filter_subject", selection.filter)
                .put("ack_policy", "explicit")
                .put("ack_wait", ACK_WAIT.toNanos())
                .put("max_waiting", MAX_IDLE_MEMBERS);
        if (membership.isOrdered()) {
            config.put("max_ack_pending", 1);
        }
        MapBuilder request =
                mapBuilder().put("stream_name", stream).put("config", config).put("action", "create");
        link.call(selection.createApi(stream, name), request, Link.PATIENCE, callback);
    }

    /**
     * Makes it known again to a restarted server that has overlooked it, and would leave it without a majority when the next
     * server fails. Creating it with the same configuration changes nothing else. The next look-up shows whether it has worked.
     */
    void restoreReplicas(Link link, ConsumerView found) {
        if (FORGETFUL.matcher(link.version()).matches() && found.hasSilentReplica()) {
            MapBuilder request = mapBuilder().put("stream_name", stream).put("config", found.config());
            link.call(selection.createApi(stream, name), request, Link.PATIENCE, unused -> {});
        }
    }

    /** Why this member cannot join the group as it is, or null if it can. */
    @Nullable
    SluiceException conflictWith(ConsumerView found) {
        String problem;
        if (!description.equals(readString(found.config(), "description", ""))) {
            problem = "has other patterns, which the status shows; name the same";
        } else if (found.isOrdered() != membership.isOrdered()) {
            problem = (found.isOrdered() ? "keeps" : "does not keep") + " strict order; ask for the same";
        } else {
            return null;
        }
        return new SluiceException(Reason.DENIED, this + " " + problem + ", use another name, or delete the group");
    }

    @Override
    public String toString() {
        return "the group " + Text.quote(membership.group());
    }

    private static String nameOf(String group) {
        return PREFIX + Names.token(group);
    }
}
