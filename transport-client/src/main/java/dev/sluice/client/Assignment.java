package dev.sluice.client;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.runtime.DeadLetters;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An event or gap that a group has given to one member, and for which the group wants an answer. It is
 * {@linkplain DeliveryQueue#stage staged} like any batch. Unless it is withdrawn, exactly one of {@link #onAcknowledged},
 * {@link #onFailed} and {@link #onAbandoned} follows once its handler has begun. They are called on the handler's thread,
 * and must not block or throw.
 */
public abstract class Assignment extends DeliveryBatch {
    private final AtomicReference<@Nullable Delivery> unclaimed;

    /**
     * Makes an assignment.
     *
     * @param attempt what {@link Event#attempt} is to say
     * @param cost the bytes that it takes of the window
     */
    protected Assignment(Delivery delivery, int attempt, int cost) {
        super(1, cost, 0, 0, 0);
        this.unclaimed = new AtomicReference<>(
                attempt > 1 && delivery instanceof Event event ? new AttemptedEvent(event, attempt) : delivery);
    }

    /** Keeps it from the handler, and says whether that was in time. Any thread may call. */
    public final boolean withdraw() {
        return claim() != null;
    }

    /** Is told that the handler has returned. */
    protected abstract void onAcknowledged();

    /** Is told that the handler has thrown, in one line of at most 512 bytes. */
    protected abstract void onFailed(String error);

    /** Is told that the handler has thrown after its subscription was closed, which is no fault of the event. */
    protected abstract void onAbandoned();

    @Override
    protected final Delivery delivery() {
        return Objects.requireNonNull(unclaimed.get());
    }

    /** Takes the delivery, unless somebody has. */
    final @Nullable Delivery claim() {
        return unclaimed.getAndSet(null);
    }

    /** Reports what the handler threw. An exception's description is user code, and may fail too. */
    final void fail(Throwable cause) {
        String error;
        try {
            error = DeadLetters.asError(cause.toString());
        } catch (RuntimeException e) {
            error = DeadLetters.asError(cause.getClass().getName());
        }
        onFailed(error);
    }
}
