package dev.sluice.core.hub.group;

import dev.sluice.Gap;
import dev.sluice.runtime.DeadLetters;
import org.jspecify.annotations.Nullable;

/** An event or a gap that a group has taken and not completed. */
public final class Item {
    /** About what one takes on the heap, apart from its tag. */
    private static final int BYTES = 160;

    /** An event's position, or a negative number for a gap that is in no log. */
    final long key;

    final int size;

    /** Empty for a gap that any member may get. */
    final byte[] tag;

    @Nullable
    Gap gap;

    State state = State.READY;
    int failures;
    String error = "";
    long dueNanos;

    /** Whether a member died or got stuck with it. It then travels alone, so that it takes no others down with it. */
    boolean suspect;

    /** Whether its member has been sent all of it. */
    boolean sent;

    /** Whether the store has a record of it. */
    boolean saved;

    Item(long key, int size, byte[] tag) {
        this.key = key;
        this.size = size;
        this.tag = tag;
    }

    /** What names it in its group. For an event that is its position. */
    public long key() {
        return key;
    }

    /** The bytes that the event takes in the log. */
    public int size() {
        return size;
    }

    /** Whether it is a dead letter itself. */
    public boolean isDeadLetter() {
        return DeadLetters.isDeadLetter(tag, tag.length);
    }

    /** The gap that it is, or that stands for its event; otherwise null. */
    public @Nullable Gap gap() {
        return gap;
    }

    /** The attempts that have failed. */
    public int failures() {
        return failures;
    }

    /** Why the last attempt failed, once it has had all its attempts. */
    public String error() {
        return error;
    }

    /** Whether it is an event, and no gap. */
    public boolean isEvent() {
        return gap == null;
    }

    int weight() {
        return BYTES + tag.length;
    }

    enum State {
        READY,
        IN_FLIGHT,
        BACKING_OFF,
        /** It has had all its attempts, and its dead letter is not in the log yet. */
        DEAD,
        DONE
    }
}
