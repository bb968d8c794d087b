package dev.sluice.core.hub.store;

import java.nio.ByteBuffer;

/**
 * The record that ends a batch. A batch's events and changes of state survive a crash together or not at all.
 *
 * @param epoch the run of the hub that wrote it
 * @param position where the log ends
 * @param latest the latest time of any event so far, which never falls even if the clock does; zero for none
 * @param synced how many bytes of this segment were durable before anyone could read this record
 */
record Commit(long epoch, long position, long latest, long synced) {
    static final int SIZE = 4 * Long.BYTES;

    static Commit read(ByteBuffer in, int at) {
        return new Commit(in.getLong(at), in.getLong(at + 8), in.getLong(at + 16), in.getLong(at + 24));
    }

    void put(ByteBuffer out) {
        out.putLong(epoch).putLong(position).putLong(latest).putLong(synced);
    }
}
