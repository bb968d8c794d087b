package dev.sluice.core.client;

/**
 * How many bytes a publisher may have queued. Handlers have an account of their own, so that no flood from ordinary
 * threads keeps them from the publish that would let their subscription advance. The outbox's lock guards it.
 */
final class Allowance {
    private static final int THROTTLED_SHARE = 16;

    private final long queueSize;
    private long logSize = Long.MAX_VALUE;
    private boolean subscribes;
    private boolean republishes;
    private boolean throttled;
    private long ordinaryLimit;
    private long handlerLimit;
    private long ordinaryBytes;
    private long handlerBytes;

    /** What ordinary threads may still publish while throttled. Consuming events earns more. */
    private long ration;

    Allowance(long queueSize) {
        this.queueSize = queueSize;
        setLimits();
    }

    /** An empty account takes an event of any size. */
    boolean admits(boolean handler, int cost) {
        if (handler) {
            return handlerBytes == 0 || handlerBytes + cost <= handlerLimit;
        }
        return (!throttled || ration > 0) && (ordinaryBytes == 0 || ordinaryBytes + cost <= ordinaryLimit);
    }

    /** Charges an event, and says whether its account is over half full. */
    boolean charge(boolean handler, int cost) {
        if (handler) {
            if (!republishes) {
                republishes = true;
                setLimits();
            }
            handlerBytes += cost;
            return handlerBytes > handlerLimit / 2;
        }
        ration -= throttled ? cost : 0;
        ordinaryBytes += cost;
        return ordinaryBytes > ordinaryLimit / 2;
    }

    void refund(boolean handler, int cost) {
        if (handler) {
            handlerBytes -= cost;
        } else {
            ordinaryBytes -= cost;
        }
    }

    long limit(boolean handler) {
        return handler ? handlerLimit : ordinaryLimit;
    }

    void onSubscribed(long hubLogSize) {
        subscribes = true;
        logSize = hubLogSize;
        setLimits();
    }

    void throttle(boolean on) {
        if (on && !throttled) {
            ration = maxRation();
        }
        throttled = on;
    }

    void onConsumed(long bytes) {
        ration = Math.min(maxRation(), ration + bytes / THROTTLED_SHARE);
    }

    private long maxRation() {
        return logSize / 256;
    }

    /** The hub reads all of this during a pause that the client's own handlers cause, so it must fit the log with ease. */
    private void setLimits() {
        handlerLimit = subscribes ? Math.min(queueSize, logSize / 8) : queueSize;
        ordinaryLimit = republishes ? Math.min(queueSize, logSize / 32) : handlerLimit;
    }
}
