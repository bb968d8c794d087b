package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.Status;
import dev.sluice.core.hub.group.Item;
import dev.sluice.core.hub.group.MemberState;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.Message;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;

/** One member of a group, for as long as its connection lasts, and what it has been given and not sent yet. */
final class GroupMember {
    private static final int FRAME_COST = 200;
    private static final int FRAME_OVERHEAD = 32;

    final int id;
    final Group group;
    final ClientMembers client;
    final MemberState state;

    /** Selects the group's events that it may read. */
    TagFilter filter;

    private final Duration hold;
    private final Duration linger;
    private final ArrayDeque<Unsent> unsent = new ArrayDeque<>();
    private final Runnable wake;
    private long unsentBytes;
    private boolean confirmed;
    private boolean recallDue;

    GroupMember(
            int id,
            Group group,
            ClientMembers client,
            MemberState state,
            TagFilter filter,
            Duration hold,
            Duration linger) {
        this.id = id;
        this.group = group;
        this.client = client;
        this.state = state;
        this.filter = filter;
        this.hold = hold;
        this.linger = linger;
        this.wake = () -> client.enqueue(this);
    }

    /** Its hold, under the cap that its present rules set. */
    Duration hold() {
        return Collections.min(List.of(hold, filter.access().longestHold()));
    }

    /** How long its group goes on holding after it is cut off. */
    Duration linger() {
        return Collections.min(List.of(linger, hold()));
    }

    /** Is told that its client knows that it is a member. */
    void onConfirmed() {
        confirmed = true;
        group.wake();
    }

    /** Whether it can be given something now. One whose socket is behind cannot, since unsent events may take heap. */
    boolean hasRoom() {
        return confirmed && !recallDue && unsentBytes < RetainedLog.PIECE_BYTES && group.ledger.hasRoom(state);
    }

    void send(Item item, EventBytes bytes) {
        unsent.add(new Unsent(item, bytes));
        unsentBytes += item.size();
        wake.run();
    }

    /** Is told that it has run out of time, and that the group has taken everything back. */
    void recall() {
        forgetUnsent();
        recallDue = true;
        wake.run();
    }

    /** Gives back what it has not been sent in full. */
    void withdrawUnsent() {
        unsent.forEach(next -> group.ledger.withdraw(state, next.item));
        forgetUnsent();
        group.wake();
    }

    /** Is told that it has left the group. */
    void onLeft() {
        forgetUnsent();
        recallDue = false;
    }

    /** Adds frames of about this many bytes to a write, and returns what is left of them. None left means that it may have more. */
    int write(WriteComposer out, int bytes, Slice slice) {
        int room = bytes;
        if (recallDue) {
            recallDue = false;
            out.control(new Message.Brief(GroupFrames.RECALL, id));
            room -= FRAME_OVERHEAD;
            group.wake();
        }
        while (room > 0 && !unsent.isEmpty()) {
            Item item = unsent.element().item;
            EventBytes event = unsent.element().bytes;
            Gap gap = item.gap();
            if (gap != null) {
                out.control(new GroupFrames.Loss(id, item.key(), gap));
            } else if (event.prepare(wake)) {
                boolean first = event.done() == 0;
                ByteBuffer piece = event.take(Math.min(room, GroupFrames.Work.MAX_BYTES));
                room -= piece.remaining();
                out.control(new GroupFrames.Work(id, item.key(), item.failures() + 1, first, piece));
            } else if (event.gone() != null) {
                group.ledger.onGone(item, event.gone());
                continue;
            } else {
                break;
            }
            room -= FRAME_OVERHEAD;
            slice.spend(FRAME_COST);
            if (gap != null || event.isFinished()) {
                group.ledger.onSent(unsent.remove().item);
                if (unsentBytes >= RetainedLog.PIECE_BYTES) {
                    group.wake();
                }
                unsentBytes -= item.size();
            }
        }
        return room;
    }

    Status.Member status() {
        return new Status.Member(client.subscriber().identity().sender(), state.inFlight(), state.isStuck());
    }

    private void forgetUnsent() {
        unsent.clear();
        unsentBytes = 0;
    }

    private record Unsent(Item item, EventBytes bytes) {}
}
