package dev.sluice.core.client;

import dev.sluice.SluiceException;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens connections to one endpoint. */
@FunctionalInterface
public interface Dialer {
    /**
     * Makes one attempt without blocking, and calls one of the two functions on the loop. A failure with the reason
     * {@code TIMEOUT} means that the hub is there but busy.
     */
    void dial(Loop loop, Function<Link, Link.Receiver> onConnected, Consumer<SluiceException> onFailed);

    /** Is told, on the loop, that the latest link has completed its handshake. */
    default void onUp() {}

    /**
     * Is told, on the loop, that the latest link has ended, and says whether the attempt goes on, as it does while the
     * endpoint has other addresses. If so, one of the attempt's two functions is called again, perhaps at once.
     */
    default boolean failOver(SluiceException cause) {
        return false;
    }
}
