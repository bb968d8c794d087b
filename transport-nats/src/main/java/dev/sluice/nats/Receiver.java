package dev.sluice.nats;

/** A subscription, a group's member or a server of requests, as its session drives it. */
interface Receiver {
    /** Starts it, or starts it again after its link was cut. */
    void open();

    void close();
}
