package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's memberships of groups, and its requests to delete groups. It belongs to the reader loop. */
final class MemberTable {
    private final Loop loop;
    private final Map<Integer, ClientMember> byId = new LinkedHashMap<>();
    private final Map<DeliveryQueue, ClientMember> byQueue = new HashMap<>();
    private final Map<Integer, Deletion> deletions = new LinkedHashMap<>();
    private final Set<ClientMember> unposted = new LinkedHashSet<>();
    private final Queue<Runnable> outcomes = new ConcurrentLinkedQueue<>();
    private final ArrayDeque<Message> unsent = new ArrayDeque<>();
    private final Signal flush;
    private @Nullable SubscribeLink connection;
    private Greetings.@Nullable Welcome hub;
    private @Nullable SluiceException denial;
    private int lastId;

    MemberTable(Loop reader) {
        this.loop = reader;
        this.flush = new Signal(reader, this::flush);
    }

    void add(ClientMember member) {
        member.id = nextId();
        byId.put(member.id, member);
        byQueue.put(member.queue, member);
        request(member);
    }

    void remove(DeliveryQueue queue) {
        ClientMember member = byQueue.remove(queue);
        if (member != null) {
            member.leave();
        }
    }

    void delete(String group, CompletableFuture<Boolean> answer) {
        int id = nextId();
        deletions.values().removeIf(deletion -> deletion.answer.isDone());
        deletions.put(id, new Deletion(group, answer));
        requestDeletion(id);
    }

    void attach(SubscribeLink link, Greetings.Welcome welcome) {
        connection = link;
        hub = welcome;
        requestAll();
    }

    void detach() {
        postAll();
        // Whether the hub has deleted a group is unknown, and asking again could delete its successor.
        for (Deletion deletion : deletions.values()) {
            deletion.answer.completeExceptionally(new SluiceException(
                    Reason.OUTCOME_UNKNOWN,
                    "the connection was cut before the hub answered, so the group " + Text.quote(deletion.group)
                            + " may or may not be deleted; see the status"));
        }
        deletions.clear();
        connection = null;
        unsent.clear();
        byId.values().forEach(ClientMember::onCut);
        byId.values().removeIf(ClientMember::isLeaving);
    }

    /** Fails every membership and deletion, now and later; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = reason;
        if (reason != null) {
            requestAll();
        }
    }

    /** Takes a frame of the groups' range. */
    void onMessage(int type, ByteBuffer body) {
        switch (type) {
            case GroupFrames.WORK -> with(GroupFrames.Work.read(body), GroupFrames.Work::id, ClientMember::onWork);
            case GroupFrames.LOSS -> with(GroupFrames.Loss.read(body), GroupFrames.Loss::id, ClientMember::onLoss);
            case GroupFrames.JOINED ->
                with(GroupFrames.Joined.read(body), GroupFrames.Joined::id, ClientMember::onJoined);
            case GroupFrames.RECALL -> with(body.getInt(), id -> id, (member, id) -> member.onRecall());
            case GroupFrames.REFUSED -> onRefused(GroupFrames.Refused.read(body));
            case GroupFrames.DELETED -> {
                GroupFrames.Deleted deleted = GroupFrames.Deleted.read(body);
                Optional.ofNullable(deletions.remove(deleted.id()))
                        .ifPresent(deletion -> deletion.answer.complete(deleted.existed()));
            }
            default -> {}
        }
    }

    /** Asks the hub for a membership, if there is a connection. */
    void request(ClientMember member) {
        SluiceException obstacle = obstacle();
        if (obstacle != null) {
            onRefused(new GroupFrames.Refused(member.id, obstacle));
        } else if (connection != null && hub != null) {
            answer(member.request(hub));
        }
    }

    /** Sends a frame soon, in one write with the others that are due. */
    void answer(Message message) {
        if (connection != null) {
            unsent.add(message);
            flush.raise();
        }
    }

    /** Has a handler's outcome dealt with on the loop. Any thread may call. */
    void onHandled(Runnable outcome) {
        outcomes.add(outcome);
        flush.raise();
    }

    void onLeft(ClientMember member) {
        if (byId.remove(member.id, member)) {
            answer(new Message.Brief(GroupFrames.LEAVE, member.id));
        }
    }

    void postLater(ClientMember member) {
        unposted.add(member);
    }

    void postAll() {
        if (!unposted.isEmpty()) {
            unposted.forEach(member -> member.queue.postStaged());
            unposted.clear();
        }
    }

    /** Sends all that is due. The hub bounds how much that can be, by what it lets be in flight. */
    void flush() {
        for (Runnable outcome = outcomes.poll(); outcome != null; outcome = outcomes.poll()) {
            outcome.run();
        }
        while (connection != null && !unsent.isEmpty()) {
            ByteBuffer out = loop.scratch();
            while (!unsent.isEmpty() && out.position() < Wire.MAX_FRAME) {
                unsent.remove().putFrame(out);
            }
            connection.link().write(out.flip());
        }
    }

    private void requestAll() {
        List.copyOf(byId.values()).forEach(this::request);
        List.copyOf(deletions.keySet()).forEach(this::requestDeletion);
    }

    private void requestDeletion(int id) {
        SluiceException obstacle = obstacle();
        Deletion deletion = Objects.requireNonNull(deletions.get(id));
        if (obstacle != null) {
            onRefused(new GroupFrames.Refused(id, obstacle));
        } else if (!deletion.answer.isDone()) {
            answer(new GroupFrames.Delete(id, deletion.group));
        }
    }

    private @Nullable SluiceException obstacle() {
        if (denial == null && connection != null && hub != null && !Features.has(hub.features(), Features.GROUPS)) {
            return Features.missing("groups");
        }
        return denial;
    }

    private void onRefused(GroupFrames.Refused refused) {
        Deletion deletion = deletions.remove(refused.id());
        if (deletion != null) {
            deletion.answer.completeExceptionally(refused.reason());
        }
        ClientMember member = byId.get(refused.id());
        if (member != null && (denial != null || member.isLeaving() || !member.retryLater(refused.reason()))) {
            member.onCut();
            byId.remove(member.id);
            byQueue.remove(member.queue);
            member.queue.fail(refused.reason());
        }
    }

    /** Passes a frame to its member, unless that has left meanwhile. */
    private <F> void with(F frame, Function<F, Integer> id, BiConsumer<ClientMember, F> action) {
        ClientMember member = byId.get(id.apply(frame));
        if (member != null) {
            action.accept(member, frame);
        }
    }

    private int nextId() {
        do {
            lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        } while (byId.containsKey(lastId) || deletions.containsKey(lastId));
        return lastId;
    }

    private record Deletion(String group, CompletableFuture<Boolean> answer) {}
}
