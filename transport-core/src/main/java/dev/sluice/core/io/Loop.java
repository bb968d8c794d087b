package dev.sluice.core.io;

import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/** A thread that owns some state and runs its tasks in order. A task never blocks and never runs user code. */
public interface Loop extends Executor {
    /** The most that one read or one write moves. */
    int BATCH_BYTES = 256 * 1024;

    /** Runs a task after a delay, and returns what cancels it. */
    Runnable schedule(long delayNanos, Runnable task);

    /** Whether the caller is this loop. */
    boolean inLoop();

    /** A monotonic clock. */
    long nanoTime();

    /** A random number from zero to just below the bound. */
    long jitter(long bound);

    /** The wall clock. */
    long epochMillis();

    /** An emptied buffer of more than {@link #BATCH_BYTES} for composing a write. It is valid until the next call. */
    ByteBuffer scratch();
}
