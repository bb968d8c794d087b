package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;

/** A stdout that nobody reads until it is released. */
final class BlockedOutput extends OutputStream {
    final Capture printed = new Capture();

    private final CompletableFuture<Void> blocked = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    void awaitWriter() throws Exception {
        blocked.get(Run.DEADLINE_SECONDS, SECONDS);
    }

    void release() {
        released.complete(null);
    }

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    /** Like a write to a full pipe, it ignores interrupts. */
    @Override
    public void write(byte[] bytes, int offset, int length) {
        blocked.complete(null);
        released.join();
        printed.write(bytes, offset, length);
    }
}
