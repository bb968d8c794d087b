package dev.sluice.contract;

/** What a transport with {@link dev.sluice.Capability#REQUESTS} promises. Extend it as you do {@link BusContract}. */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class RequestsContract implements TransportUnderTest, RequestCases, ServerCases, RequestFloodCases {
    /** For a transport's test. */
    protected RequestsContract() {}
}
