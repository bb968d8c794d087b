package dev.sluice.contract.socket;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that leaked a Netty buffer, which Netty itself would at most log. It needs Netty on the class path. */
public final class LeakCheck implements BeforeAllCallback, AfterAllCallback {
    private static final BlockingQueue<String> LEAKS = new LinkedBlockingQueue<>();

    /** Made by JUnit. */
    public LeakCheck() {}

    @Override
    public void beforeAll(ExtensionContext context) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> LEAKS.add(type + records));
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        assertNoLeak();
    }

    /** Fails, with Netty's record of each, if buffers were dropped without a release since the last check. */
    public static void assertNoLeak() throws InterruptedException {
        // The references that one collection clears are all queued before any of the next.
        collectGarbage();
        collectGarbage();
        // Netty looks at its queue only when it starts to track another buffer.
        UnpooledByteBufAllocator.DEFAULT.directBuffer(1).release();
        List<String> leaks = new ArrayList<>();
        if (LEAKS.drainTo(leaks) > 0) {
            throw new AssertionError("buffers leaked:\n" + String.join("\n", leaks));
        }
    }

    private static void collectGarbage() throws InterruptedException {
        var queue = new ReferenceQueue<Object>();
        var sentinel = new WeakReference<>(new Object(), queue);
        do {
            System.gc();
        } while (queue.remove(1_000) != sentinel);
    }
}
