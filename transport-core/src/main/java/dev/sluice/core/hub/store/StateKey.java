package dev.sluice.core.hub.store;

import java.nio.ByteBuffer;

/**
 * Names a piece of state that must outlive the segment in which it was written. The store keeps kinds that it does not
 * know, so later versions can add some.
 *
 * @param kind what it is, from 1 to 255
 * @param id whose it is
 * @param item which of its owner's it is
 */
public record StateKey(int kind, long id, long item) {
    /** Where the run of the hub with this epoch ended. */
    static final int EPOCH = 1;

    /** Who owns the publisher session with this id. */
    public static final int SESSION = 2;

    /** The highest event number of a session that has an outcome. */
    public static final int TAKEN = 3;

    /** Why a session's event with this number was refused. */
    public static final int REFUSAL = 4;

    /** Whose a bridge is, and how far it has come. */
    public static final int BRIDGE = 5;

    /** The name, patterns and order of the group with this id. */
    public static final int GROUP = 8;

    /** A group's position and totals. */
    public static final int GROUP_PROGRESS = 9;

    /** How far a group has taken the events that one rule covers. */
    public static final int GROUP_MARK = 10;

    /** An event or a gap that a group has taken and not completed. */
    public static final int GROUP_ITEM = 11;

    static final int SIZE = 1 + 2 * Long.BYTES;

    static StateKey read(ByteBuffer in, int at) {
        return new StateKey(Byte.toUnsignedInt(in.get(at)), in.getLong(at + 1), in.getLong(at + 1 + Long.BYTES));
    }

    void put(ByteBuffer out) {
        out.put((byte) kind).putLong(id).putLong(item);
    }
}
