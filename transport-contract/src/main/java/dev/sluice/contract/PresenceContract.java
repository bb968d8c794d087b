package dev.sluice.contract;

/** What a transport with {@link dev.sluice.Capability#PRESENCE} promises. Extend it as you do {@link BusContract}. */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class PresenceContract implements TransportUnderTest, PresenceCases {
    /** For a transport's test. */
    protected PresenceContract() {}
}
