package dev.sluice.core.client;

/** Lets a test without a bus mark a mailbox's consumer as one that publishes. */
public final class Republishing {
    private Republishing() {}

    public static void mark(Mailbox mailbox) {
        mailbox.onPublish();
    }
}
