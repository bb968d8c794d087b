package dev.sluice;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A subscription that its owner pulls from. */
public interface Inbox extends Subscription {
    /**
     * Takes the next event or gap, waiting at most the timeout.
     *
     * @return null if nothing came in time
     * @throws SluiceException if the inbox or the bus is closed or has failed, or the thread is interrupted
     */
    @Nullable
    Delivery poll(Duration timeout);
}
