package dev.sluice.nats;

import dev.sluice.Gap;
import dev.sluice.client.Assignment;

/** A gap that an audit has found, on its way through a member's handler. A handler that throws does not get it again. */
final class GapReport extends Assignment {
    private final Loop loop;
    private final Runnable onHandled;
    private final Runnable onAbandoned;

    GapReport(Gap gap, Loop loop, Runnable onHandled, Runnable onAbandoned) {
        super(gap, 1, 0);
        this.loop = loop;
        this.onHandled = onHandled;
        this.onAbandoned = onAbandoned;
    }

    @Override
    protected void onAcknowledged() {
        loop.execute(onHandled);
    }

    @Override
    protected void onFailed(String error) {
        loop.execute(onHandled);
    }

    @Override
    protected void onAbandoned() {
        loop.execute(onAbandoned);
    }
}
