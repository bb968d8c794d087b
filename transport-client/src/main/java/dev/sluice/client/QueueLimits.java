package dev.sluice.client;

/**
 * How many bytes the publish queue may hold. Consumers have an account of their own, so that no flood from ordinary
 * threads keeps them from the publish that would let their subscription advance. The outbox's lock guards it.
 */
final class QueueLimits {
    private static final int THROTTLED_SHARE = 16;

    private final long queueSize;
    private long logSize = Long.MAX_VALUE;
    private boolean subscribes;
    private boolean republishes;
    private boolean throttled;
    private long ordinaryLimit;
    private long consumerLimit;
    private long ordinaryBytes;
    private long consumerBytes;

    /** What ordinary threads may still publish while throttled. Consumers' events earn more. */
    private long ration;

    QueueLimits(long queueSize) {
        this.queueSize = queueSize;
        setLimits();
    }

    /** An empty account takes an event of any size. */
    boolean admits(boolean consumer, int cost) {
        if (consumer) {
            return consumerBytes == 0 || consumerBytes + cost <= consumerLimit;
        }
        return (!throttled || ration > 0)
                && (ordinaryBytes == 0 || (ordinaryBytes + cost <= ordinaryLimit && fitsTotal(cost)));
    }

    /** Whether an event fits what both accounts may hold together. A consumer under the highest pressure may use it all. */
    boolean fitsTotal(int cost) {
        return ordinaryBytes + consumerBytes + cost <= 2 * queueSize;
    }

    /** Charges an event's cost in memory and its size in the log, and says whether its account is over half full. */
    boolean charge(boolean consumer, int cost, int size) {
        if (consumer) {
            if (!republishes) {
                republishes = true;
                setLimits();
            }
            ration = Math.min(maxRation(), ration + size / THROTTLED_SHARE);
            consumerBytes += cost;
            return consumerBytes > consumerLimit / 2;
        }
        ration -= throttled ? size : 0;
        ordinaryBytes += cost;
        return ordinaryBytes > ordinaryLimit / 2;
    }

    void refund(boolean consumer, int cost) {
        if (consumer) {
            consumerBytes -= cost;
        } else {
            ordinaryBytes -= cost;
        }
    }

    long limit(boolean consumer) {
        return consumer ? consumerLimit : ordinaryLimit;
    }

    /** Whether throttled threads have earned enough to be worth waking. */
    boolean hasAmpleRation() {
        return throttled && ration > maxRation() / 2;
    }

    void setLogSize(long bytes) {
        logSize = bytes;
        setLimits();
    }

    void onSubscribed() {
        subscribes = true;
        setLimits();
    }

    void throttle(boolean on) {
        if (on && !throttled) {
            ration = maxRation();
        }
        throttled = on;
    }

    private long maxRation() {
        return Math.max(1, logSize / 256);
    }

    /** What is queued ahead of a consumer's event passes a pause with it, so it must be small beside the log. */
    private void setLimits() {
        consumerLimit = subscribes ? Math.min(queueSize, logSize / 8) : queueSize;
        ordinaryLimit = republishes ? Math.min(queueSize, logSize / 32) : consumerLimit;
    }
}
