package dev.sluice.contract;

/**
 * What a transport with the capabilities {@code COUNTERS}, {@code RECEIPT_TIMEOUT} and {@code CLOSE_AND_WAIT} promises.
 * Extend it as you do {@link BusContract}.
 */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class ServiceContract implements TransportUnderTest, CounterCases, WaitingCases {
    /** For a transport's test. */
    protected ServiceContract() {}
}
