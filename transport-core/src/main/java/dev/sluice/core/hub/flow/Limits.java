package dev.sluice.core.hub.flow;

/** Who may append now. Immutable. */
public final class Limits {
    private final long[] byPressure;
    private final long heldFrom;
    private final long trickle;
    private final boolean paused;

    Limits(long[] byPressure, long heldFrom, long trickle, boolean paused) {
        this.byPressure = byPressure;
        this.heldFrom = heldFrom;
        this.trickle = trickle;
        this.paused = paused;
    }

    /** An event of this pressure may start while the head is before this position. */
    public long at(int pressure) {
        return byPressure[pressure];
    }

    /** The log must keep everything from this position on. */
    public long heldFrom() {
        return heldFrom;
    }

    /** Whether floods are waiting for a subscription. */
    public boolean isPaused() {
        return paused;
    }

    /** Whether these limits may let in an event that the earlier ones did not. */
    public boolean eases(Limits earlier) {
        for (int pressure = 0; pressure < byPressure.length; pressure++) {
            if (byPressure[pressure] > earlier.byPressure[pressure]) {
                return true;
            }
        }
        return false;
    }

    /** The bytes that floods have been allowed past their limit, since the hub's start. */
    long trickle() {
        return trickle;
    }
}
