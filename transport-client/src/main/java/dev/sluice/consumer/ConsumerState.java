package dev.sluice.consumer;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What makes a thread a consumer. A handler's thread is one while it handles. A polling thread is one within an
 * allowance of bytes, which polling earns and publishing spends. Only that thread may call, but for {@link #pressures}.
 */
public final class ConsumerState {
    private static final long MAX_ALLOWANCE = 8 << 20;
    private static final long LEAST_OVERDRAFT = 4096;

    /** The reference is weak, so that an application's thread does not keep Sluice's class loader alive. */
    private static final ThreadLocal<@Nullable WeakReference<ConsumerState>> CURRENT = new ThreadLocal<>();

    private final WeakReference<ConsumerState> self = new WeakReference<>(this);
    private final boolean handler;
    private final Sources sources;

    /** The handler's subscription, or the inbox that was polled last. */
    private @Nullable Source latest;

    private long allowance;
    private boolean allMarked;

    private ConsumerState(boolean handler, Sources sources) {
        this.handler = handler;
        this.sources = sources;
    }

    /** The state of a thread that has not polled yet. */
    public static ConsumerState ofPoller() {
        return new ConsumerState(false, new Sources());
    }

    /** The state for whichever thread runs a subscription's handler, perhaps on a user's executor. */
    public static ConsumerState ofHandler(Source source, @Nullable Executor executor) {
        var state = new ConsumerState(true, executor == null ? new Sources() : Sources.of(executor));
        state.sources.add(source);
        state.latest = source;
        return state;
    }

    /** Gives the calling thread a state, or none, and returns the one that it had. The caller keeps both alive. */
    public static @Nullable ConsumerState swap(@Nullable ConsumerState next) {
        ConsumerState previous = ofThread();
        CURRENT.set(next == null ? null : next.self);
        return previous;
    }

    /** The calling thread's state, if it is a consumer now. */
    public static @Nullable ConsumerState current() {
        ConsumerState state = ofThread();
        return (state != null && (state.handler || state.isWithinAllowance())) ? state : null;
    }

    /** Is told that the calling thread has polled an event of this size. A handler that polls stays a handler. */
    public static void onPolled(Source source, int bytes) {
        ConsumerState state = ofThread();
        if (state == null) {
            state = ofPoller();
            swap(state);
        }
        if (!state.handler) {
            state.earn(source, bytes);
        }
    }

    /** Whether it is a handler of the bus with this pressure. */
    public boolean isHandlerOf(Pressure bus) {
        return handler && latest != null && latest.pressure == bus;
    }

    /**
     * Is told that the thread is about to publish through the bus with this pressure.
     *
     * @throws dev.sluice.SluiceException once, if it is a handler of that bus whose own events have filled the hub's log
     */
    public void onPublishing(Pressure bus) {
        if (latest == null) {
            return;
        }
        if (!allMarked) {
            allMarked = true;
            (handler ? List.of(latest) : sources.open()).forEach(Source::onPublish);
        }
        if (handler && latest.pressure == bus) {
            latest.throwIfJammed();
        }
    }

    /** Is told that the thread has published an event of this size. */
    public void onPublished(int bytes) {
        allowance -= bytes;
    }

    /** The pressures of the buses whose subscriptions stand still while it waits. Any thread may call. */
    public List<Pressure> pressures() {
        return sources.pressures();
    }

    private static @Nullable ConsumerState ofThread() {
        WeakReference<ConsumerState> reference = CURRENT.get();
        return reference == null ? null : reference.get();
    }

    private void earn(Source source, int bytes) {
        if (source != latest) {
            latest = source;
            if (!sources.contains(source)) {
                sources.add(source);
                source.keep(this);
                allMarked = false;
            }
        }
        allowance = Math.min(Math.max(MAX_ALLOWANCE, bytes), Math.max(0, allowance) + bytes);
    }

    private boolean isWithinAllowance() {
        if (latest != null && latest.isClosed()) {
            latest = sources.open().stream().findFirst().orElse(null);
            allowance = latest == null ? 0 : allowance;
        }
        return latest != null && -allowance <= Math.max(LEAST_OVERDRAFT, latest.pressure.window());
    }
}
