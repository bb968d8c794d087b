package dev.sluice.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Passes SIGHUP on to the hub, in place of ending the process. Thread-safe. */
final class Hangups {
    private @Nullable Runnable listener;
    private boolean missed;
    private volatile boolean deaf;

    /** Takes the signal from the JVM. Naming {@code sun.misc.Signal} in source draws a warning that cannot be suppressed. */
    void install() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle raise = MethodHandles.lookup().bind(this, "raise", MethodType.methodType(void.class));
            Object before = signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(raise, 0, signal)));
            // The JVM sets no handler for a signal that was ignored at its start.
            deaf = Objects.equals(before, handler.getField("SIG_IGN").get(null));
        } catch (ReflectiveOperationException e) {
            deaf = true;
        }
    }

    /** Whether the signal cannot be had, as under {@code nohup} or {@code -Xrs}. */
    boolean isDeaf() {
        return deaf;
    }

    /** Runs the listener at each signal, and at once if one has come already. */
    synchronized void listen(Runnable listener) {
        this.listener = listener;
        if (missed) {
            listener.run();
        }
    }

    synchronized void raise() {
        missed = listener == null;
        if (listener != null) {
            listener.run();
        }
    }
}
