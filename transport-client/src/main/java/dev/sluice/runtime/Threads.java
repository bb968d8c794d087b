package dev.sluice.runtime;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes threads that keep nothing of whichever thread happened to need them. */
public final class Threads {
    private Threads() {}

    /** Makes a daemon with this context class loader, and with no inherited thread-locals. */
    public static Thread daemon(Runnable task, String name, @Nullable ClassLoader context) {
        return detached(() -> new Thread(null, task, name, 0, false), context);
    }

    /**
     * Makes a daemon with this context class loader. Before JDK 24 a new thread also keeps the class loaders of all the
     * code on its maker's stack, unless it is made in a privileged block.
     */
    @SuppressWarnings("removal")
    public static Thread detached(Supplier<Thread> constructor, @Nullable ClassLoader context) {
        Thread thread = AccessController.doPrivileged((PrivilegedAction<Thread>) constructor::get);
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
