package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.flow.Claim;
import dev.sluice.core.hub.flow.Hold;
import dev.sluice.core.hub.flow.Limits;
import dev.sluice.core.hub.flow.Transit;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import org.jspecify.annotations.Nullable;

/**
 * Flow control's conversation with one client. The client hears its pressure, and claims transit for its consumers'
 * output. One without that feature cannot, so the hub claims for it, at the pressure of its subscriptions that publish.
 */
final class ClientFlow {
    private final Transit transit = new Transit();
    private final ClientIdentity.Key client;
    private final Pacing pacing;
    private @Nullable SubscriberConnection connection;
    private boolean claimsItself;
    private int pressure;
    private int toldPressure;

    ClientFlow(ClientIdentity.Key client, Pacing pacing) {
        this.client = client;
        this.pacing = pacing;
    }

    void attach(SubscriberConnection newConnection, ClientIdentity identity) {
        connection = newConnection;
        claimsItself = identity.has(Features.TRANSIT);
    }

    void detach() {
        connection = null;
        toldPressure = 0;
        transit.reset();
        pacing.activate(this);
    }

    void onClaim(Requests.Claim claim) {
        transit.claim(claim.pressure(), claim.bytes());
        pacing.activate(this);
    }

    void onEcho(int throttle) {
        transit.onEcho(throttle);
        pacing.activate(this);
    }

    /** Is shown, before each update, the holds of its subscriptions that are under pressure. */
    void onPressure(Hold hold) {
        if (claimsItself || hold.republishes()) {
            pressure = Math.max(pressure, hold.pressure());
        }
    }

    /** Is told that a subscription's hold expired with the log full of transit. If that was its own, it amplifies. */
    void onOverfull(int subscription) {
        if (transit.isThrottled()) {
            send(new Message.Brief(Wire.JAMMED, subscription));
        }
    }

    /** Tells the client and the reader loop what has changed, and says whether it needs the next update too. */
    boolean update(Limits limits, long head, IngestProxy ingest) {
        int now = connection == null ? 0 : pressure;
        pressure = 0;
        if (now != toldPressure) {
            toldPressure = now;
            if (claimsItself) {
                send(new Message.Brief(Wire.PRESSURE, now));
            } else {
                transit.claim(now, Long.MAX_VALUE);
            }
        }
        transit.update(limits, head, new Transit.Listener() {
            @Override
            public void onThrottle(int number) {
                send(new Message.Brief(Wire.THROTTLE, number));
            }

            @Override
            public void onGrant(Claim claim) {
                ingest.grant(client, claim);
            }
        });
        return now > 0 || !transit.isIdle();
    }

    private void send(Message message) {
        if (connection != null) {
            connection.send(message);
        }
    }
}
