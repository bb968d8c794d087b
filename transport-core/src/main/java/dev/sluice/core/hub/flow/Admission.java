package dev.sluice.core.hub.flow;

/** Applies the limits to each event that a publisher offers. */
public final class Admission {
    private final Thresholds thresholds;
    private final HeldBytes light = new HeldBytes();
    private long trickleUsed;

    /** Makes one for a log of this size. */
    public Admission(Thresholds thresholds) {
        this.thresholds = thresholds;
    }

    /**
     * Says by which right an event may start at the head.
     *
     * @param backlog the bytes that its client is known to have ready, the event's included
     * @param inTurn whether no other flood has waited longer
     */
    public Right check(Limits limits, long head, Account client, long backlog, boolean inTurn) {
        if (inTurn && head < limits.at(0)) {
            return Right.FLOOD;
        }
        if (client.claimedBytes > 0 && head < limits.at(client.claimedPressure)) {
            return Right.TRANSIT;
        }
        long reserve = Math.min(
                thresholds.lightReserve() - light.after(limits.heldFrom()),
                limits.heldFrom() + thresholds.usable() - head);
        if (backlog <= reserve / Thresholds.LIGHT_SHARES - client.light.after(limits.heldFrom())) {
            return Right.LIGHT;
        }
        // The trickle ends a step below the top, so that it cannot fill every hub of a ring.
        boolean trickles = limits.trickle() > trickleUsed && head < limits.at(Thresholds.MAX_PRESSURE - 1);
        return inTurn && trickles ? Right.TRICKLE : Right.NONE;
    }

    /** Charges an event that has been let in to the right by which it was. */
    public void charge(Right right, Limits limits, long head, Account client, int size) {
        switch (right) {
            case TRANSIT -> client.claimedBytes -= size;
            case TRICKLE -> trickleUsed = Math.max(trickleUsed, limits.trickle() - thresholds.maxTrickle()) + size;
            case LIGHT -> {
                light.add(size, head + size);
                client.light.add(size, head + size);
            }
            case FLOOD, NONE -> {}
        }
    }

    /** Why an event may be appended. */
    public enum Right {
        /** The log has room for anyone. */
        FLOOD,
        /** A consumer is waiting for it. */
        TRANSIT,
        /** Its client sends little. */
        LIGHT,
        /** It is the floods' share during a long pause. */
        TRICKLE,
        /** It must wait. */
        NONE
    }

    /** What one client may append past the floods' limit, and what it has. */
    public static final class Account {
        private final HeldBytes light = new HeldBytes();
        private int claimedPressure;
        private long claimedBytes;

        /** Makes an account with no claim. */
        public Account() {}

        /** Replaces its claim. */
        public void grant(Claim claim) {
            claimedPressure = claim.pressure();
            claimedBytes = claim.bytes();
        }

        /** Whether some of its claim is left. */
        public boolean hasClaim() {
            return claimedBytes > 0;
        }
    }
}
