package dev.sluice;

/**
 * A client as the hub saw it.
 *
 * @param proof how the hub verified the identity
 * @param identity the OS user or the certificate's name; empty when the proof is {@link Proof#NONE}
 * @param claimedName the client's own {@code name} setting, which nobody has checked
 */
public record Sender(Proof proof, String identity, String claimedName) {
    /** How an identity was verified. Later versions may add ways. */
    public enum Proof {
        /** It was not. */
        NONE,
        /** The kernel named the user at the other end of a Unix socket. */
        OS_USER,
        /** The client showed a certificate that the hub trusts. */
        CERTIFICATE
    }
}
