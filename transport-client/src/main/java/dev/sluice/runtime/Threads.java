package dev.sluice.runtime;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes threads that keep nothing of whichever thread happened to need them. */
public final class Threads {
    private static final long STARTER_STACK = 1 << 20;

    private Threads() {}

    /** Makes a daemon with this context class loader, and with no inherited thread-locals. */
    public static Thread daemon(Runnable task, String name, @Nullable ClassLoader context) {
        return daemon(task, name, context, 0);
    }

    /**
     * Makes such a daemon of a subclass whose constructors always inherit. A short-lived daemon calls the constructor, so
     * that all it can inherit is to be a daemon with this context class loader.
     */
    public static Thread detached(Supplier<Thread> constructor, @Nullable ClassLoader context) {
        Executor starter =
                task -> daemon(task, "sluice-starter", context, STARTER_STACK).start();
        return CompletableFuture.supplyAsync(constructor, starter).join();
    }

    /** Before JDK 24 a new thread keeps the class loaders of all the code on its maker's stack, unless that is privileged. */
    @SuppressWarnings("removal")
    private static Thread daemon(Runnable task, String name, @Nullable ClassLoader context, long stack) {
        PrivilegedAction<Thread> making = () -> new Thread(null, task, name, stack, false);
        Thread thread = AccessController.doPrivileged(making);
        thread.setDaemon(true);
        thread.setContextClassLoader(context);
        return thread;
    }

    /** Sets the calling thread's context class loader, and returns the one that it had. */
    public static @Nullable ClassLoader swapContext(@Nullable ClassLoader context) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        if (previous != context) {
            thread.setContextClassLoader(context);
        }
        return previous;
    }
}
