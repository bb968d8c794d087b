package dev.sluice.contract;

/**
 * The part of {@link BusContract} that needs no hub of Sluice's: nothing here binds one, or needs publishers to wait for a
 * subscriber. A client of someone else's server extends it, and says how to {@linkplain #startHub start that server}. No
 * case may be skipped.
 */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class ClientContract
        implements TransportUnderTest,
                DeliveryCases,
                SubscriptionCases,
                PublishCases,
                SizeCases,
                ConnectionCases,
                CursorCases,
                InterruptionCases,
                CloseCases,
                ThreadCases,
                FaultCases {
    /** For a transport's test. */
    protected ClientContract() {}
}
