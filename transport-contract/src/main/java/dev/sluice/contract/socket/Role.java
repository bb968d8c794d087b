package dev.sluice.contract.socket;

/** What a connection to a hub is for. */
public enum Role {
    /** It carries events to the hub. */
    PULL,
    /** It carries events from the hub. */
    PUB
}
