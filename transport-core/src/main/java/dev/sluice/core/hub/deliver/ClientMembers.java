package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One connection's members of groups: takes their frames, and gives them turns to write. */
final class ClientMembers {
    private final Groups groups;
    private final Subscriber subscriber;
    private final SubscriberConnection connection;
    private final Map<Integer, GroupMember> byId = new LinkedHashMap<>();
    private final Set<GroupMember> ready = new LinkedHashSet<>();

    /** Whether the last write filled the socket, so that the client's subscriptions come first next time. */
    private boolean yields;

    ClientMembers(Groups groups, Subscriber subscriber, SubscriberConnection connection) {
        this.groups = groups;
        this.subscriber = subscriber;
        this.connection = connection;
    }

    Subscriber subscriber() {
        return subscriber;
    }

    /** Takes a frame, and says whether its type belongs here. */
    boolean onMessage(int type, ByteBuffer body) {
        switch (type) {
            case GroupFrames.ANSWER -> {
                GroupFrames.Answer answer = GroupFrames.Answer.read(body);
                with(answer.id(), member -> member.group.onAnswer(member, answer));
            }
            case GroupFrames.JOIN -> join(GroupFrames.Join.read(body));
            case GroupFrames.LEAVE -> with(body.getInt(), this::leave);
            case GroupFrames.RECALL ->
                with(body.getInt(), member -> {
                    member.state.stop();
                    member.withdrawUnsent();
                });
            case GroupFrames.PUBLISHES ->
                with(body.getInt(), member -> member.group.hold().setRepublishes(true));
            case GroupFrames.DELETE -> delete(GroupFrames.Delete.read(body));
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Ends a membership, and tells the client why. */
    void end(GroupMember member, SluiceException reason) {
        leave(member);
        connection.send(new GroupFrames.Refused(member.id, reason));
    }

    /** Is told that the connection has ended. Unless the client said goodbye, each event in flight has failed an attempt. */
    void leaveAll(boolean goodbye, SluiceException cause) {
        String error = goodbye
                ? null
                : DeadLetters.asError("the member " + subscriber.label() + " was cut off: " + cause.getMessage());
        byId.values().forEach(member -> member.group.remove(member, error));
        byId.clear();
        ready.clear();
    }

    /** Applies new rules to every event that is not sent in full yet. */
    void setAccess(Access access) {
        for (GroupMember member : List.copyOf(byId.values())) {
            try {
                Groups.requireRight(access, member.group.name());
                member.group.setAccess(member, access);
            } catch (SluiceException refusal) {
                end(member, refusal);
            }
        }
    }

    /** Gives a member a turn to write. */
    void enqueue(GroupMember member) {
        if (byId.containsKey(member.id) && ready.add(member)) {
            subscriber.askForTurn();
            groups.wakeLoop();
        }
    }

    /** Makes one write, in which the members take turns. A socket that is full asks again when it has drained. */
    void write(WriteComposer out, Slice slice) {
        if (ready.isEmpty() || !connection.isWritable()) {
            return;
        }
        if (yields) {
            yields = false;
        } else {
            int room = connection.allowance();
            out.begin(room);
            while (room > 0 && !ready.isEmpty()) {
                GroupMember member = ready.iterator().next();
                ready.remove(member);
                room = member.write(out, room, slice);
                if (room <= 0) {
                    ready.add(member);
                }
            }
            slice.spend(connection.write(out) / Long.BYTES);
            yields = !connection.isWritable();
        }
        if (!ready.isEmpty() && connection.isWritable()) {
            subscriber.askForTurn();
        }
    }

    /** Whether a closing hub should wait for any of them. */
    boolean hasWorkLeft() {
        return byId.values().stream().anyMatch(member -> member.group.hasWorkFor(member));
    }

    private void join(GroupFrames.Join request) {
        int id = request.subscribe().id();
        if (byId.containsKey(id)) {
            throw Wire.violation("member " + id + " has joined already");
        }
        GroupMember member;
        try {
            member = groups.join(request, this, byId.size());
        } catch (SluiceException refusal) {
            connection.send(new GroupFrames.Refused(id, refusal));
            return;
        }
        byId.put(id, member);
        groups.whenStored(member.group, () -> {
            if (member.equals(byId.get(id))) {
                connection.send(new GroupFrames.Joined(id, member.group.definition.id()));
                member.onConfirmed();
            }
        });
    }

    private void delete(GroupFrames.Delete request) {
        Access access = subscriber.access();
        if (access.isAdmin()) {
            groups.delete(
                    request.group(),
                    subscriber.label(),
                    existed -> connection.send(new GroupFrames.Deleted(request.id(), existed)));
        } else {
            SluiceException refusal = access.denied("delete the group " + Text.quote(request.group()));
            connection.send(new GroupFrames.Refused(request.id(), refusal));
        }
    }

    private void leave(GroupMember member) {
        byId.remove(member.id);
        ready.remove(member);
        member.group.remove(member, null);
    }

    /** Acts on a member, unless it has left meanwhile. */
    private void with(int id, Consumer<GroupMember> action) {
        GroupMember member = byId.get(id);
        if (member != null) {
            action.accept(member);
        }
    }
}
