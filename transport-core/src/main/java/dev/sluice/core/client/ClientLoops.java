package dev.sluice.core.client;

import dev.sluice.core.io.Loop;
import dev.sluice.runtime.Deadline;
import java.util.function.Consumer;

/**
 * A bus's loops.
 *
 * @param reader the loop of the connection on which events arrive
 * @param writer the loop of the connection on which they leave
 * @param direct whether the loops are this bus's alone, and its handlers run on the reader
 * @param release gives them back, and waits for them to end if no other bus uses them
 */
public record ClientLoops(Loop reader, Loop writer, boolean direct, Consumer<Deadline> release) {
    /** Makes loops that run no handlers. */
    public ClientLoops(Loop reader, Loop writer, Consumer<Deadline> release) {
        this(reader, writer, false, release);
    }
}
