package dev.sluice.contract;

/**
 * What every transport with a hub promises through {@code Bus} and {@code Hub}. Extend it in a test and give it
 * {@linkplain #freshAddress an address}. No case may be skipped.
 */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class BusContract extends ClientContract
        implements HubCases, FloodCases, StatusCases, SlowSubscriberCases, RepublishCases, CallbackCases {
    /** For a transport's test. */
    protected BusContract() {}
}
