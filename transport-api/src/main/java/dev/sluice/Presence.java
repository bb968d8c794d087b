package dev.sluice;

import java.time.Instant;

/**
 * A client that is connected to the hub.
 *
 * @param id tells this stay from every other in the same run of the hub; a client that returns gets a new one
 * @param sender its verified identity and claimed name
 * @param since when it joined, by the hub's clock
 * @param self whether it is the client that asked
 */
public record Presence(long id, Sender sender, Instant since, boolean self) {
    /** Its name as an agent: its certificate's, or without a certificate the one that it claims. */
    public String name() {
        return sender.proof() == Sender.Proof.CERTIFICATE ? sender.identity() : sender.claimedName();
    }

    /** How a client left. Later versions may add ways. */
    public enum Departure {
        /** It closed its bus. */
        GOODBYE,
        /** Its connections broke, as when its process is killed, or the hub closed them. */
        CUT,
        /** It was silent for the hub's {@code peerTimeout}. */
        TIMEOUT
    }
}
