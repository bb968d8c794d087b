package dev.sluice.core.session;

import dev.sluice.client.FlowControl;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.Requests;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the hub's copy of this client's claim up to date. A claim travels on the pub connection, because the pull
 * connection is the one that is paused. It belongs to the reader loop, unless a method says otherwise.
 */
final class ClaimSender {
    private final FlowControl flow;
    private final Signal signal;

    /** Whether the hub may have used the last claim up. */
    private final AtomicBoolean spent = new AtomicBoolean();

    private @Nullable SubscribeLink connection;
    private int sentPressure;

    ClaimSender(FlowControl flow, Loop reader) {
        this.flow = flow;
        this.signal = new Signal(reader, this::send);
    }

    /** Asks for a claim to be sent, if the hub needs one. Any thread may call. */
    void wake() {
        signal.raise();
    }

    /** Is told that the hub has acknowledged events, or has a new pull connection. Any thread may call. */
    void onSpent() {
        spent.set(true);
    }

    /** Starts on a connection whose hub takes claims. */
    void attach(SubscribeLink link) {
        connection = link;
        sentPressure = 0;
        wake();
    }

    void detach() {
        connection = null;
    }

    void onDrained() {
        if (connection != null) {
            wake();
        }
    }

    private void send() {
        if (connection == null || connection.link().backlog() > 0) {
            return;
        }
        boolean renew = spent.getAndSet(false);
        FlowControl.Claim claim = flow.claim();
        if (claim.pressure() != sentPressure || (renew && claim.pressure() > 0)) {
            sentPressure = claim.pressure();
            connection.send(new Requests.Claim(claim.pressure(), claim.bytes()));
        }
    }
}
