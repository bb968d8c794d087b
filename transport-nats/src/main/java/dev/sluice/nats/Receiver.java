package dev.sluice.nats;

/** A subscription or a group's member, as its session drives it. */
interface Receiver {
    /** Starts it, or starts it again after its link was cut. */
    void open();

    void close();
}
