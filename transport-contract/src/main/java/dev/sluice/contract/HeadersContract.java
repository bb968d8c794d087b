package dev.sluice.contract;

/** What a transport with {@link dev.sluice.Capability#HEADERS} promises. Extend it as you do {@link BusContract}. */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class HeadersContract implements TransportUnderTest, HeadersCases {
    /** For a transport's test. */
    protected HeadersContract() {}
}
