package dev.sluice;

/** Something that not every transport can do. Ask {@link Bus#supports} before using it. Later versions may add values. */
public enum Capability {
    /** {@link Bus#publishWithReceipt(String, Payload, java.time.Duration)}. */
    RECEIPT_TIMEOUT("publishWithReceipt with a timeout"),
    /** {@link Bus#state} and {@link Bus#counters}. */
    COUNTERS("state and counters"),
    /** {@link Subscription#closeAndWait}. */
    CLOSE_AND_WAIT("closeAndWait"),
    /** {@link Bus#publish(String, Payload, java.util.Map)} and {@link Event#headers}. */
    HEADERS("headers"),
    /** {@link Bus#join} and {@link Bus#deleteGroup}. */
    GROUPS("groups"),
    /** {@link Bus#request} and {@link Bus#serve}. */
    REQUESTS("requests"),
    /** {@link Bus#present}, {@link Bus#watchPresence} and {@link Gather#present}. */
    PRESENCE("presence"),
    /** Being the target of {@link Bus#bridgeTo}. */
    BRIDGES("bridges into it"),
    /** {@link SubscribeOptions#retryWhenRefused}. */
    RETRY_WHEN_REFUSED("the option retryWhenRefused");

    private final String use;

    Capability(String use) {
        this.use = use;
    }

    /** For transports: the exception with which one that lacks it refuses it by name. */
    public SluiceException unsupported() {
        return new SluiceException(
                SluiceException.Reason.UNSUPPORTED,
                "this transport does not support " + use + "; do without it unless Bus.supports(" + name() + ")");
    }
}
