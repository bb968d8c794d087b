package dev.sluice.nats;

/** Counts the exchanges with the server that a closing bus waits for, such as a group's acknowledgements. */
final class Goodbyes {
    private int open;

    /** Returns what ends the exchange, which must be run once. */
    Runnable begin() {
        open++;
        return () -> open--;
    }

    boolean areSaid() {
        return open == 0;
    }
}
