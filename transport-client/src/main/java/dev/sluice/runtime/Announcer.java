package dev.sluice.runtime;

import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.StateListener;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Tells the user's listener of each change of state, in order and off the loops. Thread-safe. */
public final class Announcer {
    private final @Nullable StateListener listener;
    private final Executor lane;
    private final RateLimitedLog notices;
    private volatile StateListener.State state = StateListener.State.DISCONNECTED;

    /** Makes an announcer for the options' listener, if they have one. */
    public Announcer(Options options, Executor threads, RateLimitedLog notices) {
        this.listener = options.listener().orElse(null);
        this.lane = new SerialExecutor(threads);
        this.notices = notices;
    }

    /** Announces a state, and says whether it is a change. Nothing follows the close. */
    public synchronized boolean announce(StateListener.State next, @Nullable SluiceException cause) {
        if (next == state || state == StateListener.State.CLOSED) {
            return false;
        }
        state = next;
        tell(next, cause);
        return true;
    }

    /** The state that was announced last. */
    public StateListener.State state() {
        return state;
    }

    /** Tells why a client that has never been connected is still not. */
    public synchronized void explain(SluiceException cause) {
        if (state == StateListener.State.DISCONNECTED) {
            tell(state, cause);
        }
    }

    private void tell(StateListener.State next, @Nullable SluiceException cause) {
        StateListener target = listener;
        if (target != null) {
            lane.execute(() -> {
                try {
                    target.onChange(next, cause);
                } catch (Throwable thrown) {
                    notices.error("The state listener threw on " + next, thrown);
                }
            });
        }
    }
}
