package dev.sluice.core.hub.flow;

/**
 * Whether one client's events may pass a pause. One client's events keep their order, so whatever its other threads
 * publish passes along with its consumers' output. The client must therefore first agree to hold those threads back,
 * which it does by echoing the number of a throttle.
 */
public final class Transit {
    private Claim claim = Claim.NONE;
    private Claim granted = Claim.NONE;
    private int throttles;
    private int throttle;
    private boolean echoed;

    /** Its events that passed the pause lie before this position. */
    private long passedBefore;

    /** Replaces the client's claim. */
    public void claim(int pressure, long bytes) {
        claim = pressure == 0 ? Claim.NONE : new Claim(Math.min(pressure, Thresholds.MAX_PRESSURE), bytes);
    }

    /** The pressure of the client's claim. */
    public int pressure() {
        return claim.pressure();
    }

    /** Takes the client's echo of a throttle. */
    public void onEcho(int number) {
        echoed |= number != 0 && number == throttle;
    }

    /** Whether the client is asked to hold its other threads back. */
    public boolean isThrottled() {
        return throttle != 0;
    }

    /** Whether it needs no update until its next claim. */
    public boolean isIdle() {
        return throttle == 0 && claim.pressure() == 0;
    }

    /** Forgets everything, as the client does at a cut. */
    public void reset() {
        claim = Claim.NONE;
        throttle = 0;
        echoed = false;
        passedBefore = 0;
    }

    /** Brings the throttle and the grant up to date. The throttle outlasts a claim until what passed is consumed. */
    @SuppressWarnings("ReferenceEquality") // A claim that is made again is granted again, even if it is equal.
    public void update(Limits limits, long head, Listener listener) {
        passedBefore = claim.pressure() > 0 ? head + 1 : passedBefore;
        boolean wanted = limits.isPaused() && limits.heldFrom() < passedBefore;
        if (wanted != isThrottled()) {
            throttle = wanted ? ++throttles | Integer.MIN_VALUE : 0;
            echoed = false;
            passedBefore = wanted ? passedBefore : 0;
            listener.onThrottle(throttle);
        }
        Claim allowed = echoed ? claim : Claim.NONE;
        if (allowed != granted) {
            granted = allowed;
            listener.onGrant(allowed);
        }
    }

    /** Carries the decisions out. */
    public interface Listener {
        /** The client must hold its other threads back and echo this number, or with zero may let them go. */
        void onThrottle(int number);

        /** This claim replaces the last one granted. */
        void onGrant(Claim claim);
    }
}
