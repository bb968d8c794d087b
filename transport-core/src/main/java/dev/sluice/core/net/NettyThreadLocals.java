package dev.sluice.core.net;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.function.Supplier;

/** Netty leaves a map of its thread-locals in each thread that calls it, and that keeps its class loader alive. */
public final class NettyThreadLocals {
    private NettyThreadLocals() {}

    /** Runs a task on an application's thread, and removes that map afterwards unless the application was using it. */
    public static <T> T leavingNone(Supplier<T> task) {
        boolean unused = FastThreadLocal.size() == 0;
        try {
            return task.get();
        } finally {
            if (unused) {
                FastThreadLocal.removeAll();
            }
        }
    }
}
