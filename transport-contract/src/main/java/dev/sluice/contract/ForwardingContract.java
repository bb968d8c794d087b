package dev.sluice.contract;

/**
 * What a transport promises if it gives everyone a turn: forwarding between its hubs never deadlocks, and neither a light
 * client nor a large event waits behind a flood. It is optional, and is extended as {@link BusContract} is.
 */
@SuppressWarnings("exports") // The topics are no API; only JUnit calls them.
public abstract class ForwardingContract implements TransportUnderTest, ForwardingCases, TurnCases {
    /** For a transport's test. */
    protected ForwardingContract() {}
}
