package dev.sluice.core.io;

import dev.sluice.Sender;
import java.util.OptionalLong;

/**
 * What the kernel or TLS says of the other end of a connection.
 *
 * @param proof how the identity was verified
 * @param identity the user's or certificate's name; empty without proof
 * @param pid the process id, where known
 */
public record Peer(Sender.Proof proof, String identity, OptionalLong pid) {
    /** A peer of whom nothing is known. */
    public static final Peer UNVERIFIED = new Peer(Sender.Proof.NONE, "", OptionalLong.empty());
}
