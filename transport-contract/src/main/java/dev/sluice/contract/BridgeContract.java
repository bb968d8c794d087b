package dev.sluice.contract;

/** What a transport with {@link dev.sluice.Capability#BRIDGES} promises. Extend it as you do {@link BusContract}. */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class BridgeContract implements TransportUnderTest, BridgeCases, BridgeLossCases {
    /** For a transport's test. */
    protected BridgeContract() {}
}
