package dev.sluice.client;

import dev.sluice.Capability;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.SubscribeOptions;
import dev.sluice.consumer.ConsumerState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A bridge's subscription to its source under one claim. It takes deliveries for as long as the target's queue has room.
 * It belongs to the bridge's serial executor.
 */
final class BridgeRun {
    private static final Duration CURSOR_PERIOD = Duration.ofSeconds(1);

    /** After this many deliveries the bridge's other tasks get their turn. */
    private static final int TURN = 1024;

    private final ClientBridge bridge;
    private final Subscriptions.Handle subscription;
    private final StepQueue steps;
    private final StepMaker maker;

    /** Why events may be missing before the first delivery, which the source cannot know. */
    private @Nullable String missed;

    private @Nullable DeliveryBatch batch;
    private boolean running;
    private boolean stopped;

    /** Subscribes after a cursor, or at the oldest event if that is empty. */
    @SuppressWarnings("this-escape") // Its tasks wait for the one that is making it.
    BridgeRun(ClientBridge bridge, BridgeClaim claim, BridgeState state, String cursor) {
        this.bridge = bridge;
        this.subscription = subscribe(cursor, state.number() > 0 || bridge.wasLive());
        this.steps = new StepQueue(
                bridge,
                claim,
                state.number(),
                ConsumerState.ofHandler(subscription.queue.mailbox.source, null),
                this::wake,
                cause -> bridge.execute(() -> bridge.onFailed(this, cause)));
        this.maker = new StepMaker(bridge, steps);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only hands the outcome on.
    void start() {
        subscription.queue.live.whenComplete((unused, failure) -> bridge.execute(() -> {
            if (stopped) {
                return;
            }
            if (failure != null) {
                throw ClientBridge.asSluiceException(failure);
            }
            onLive();
        }));
    }

    void stop() {
        stopped = true;
        steps.withdraw();
        subscription.close();
    }

    /** The cursor of its last step that the target has confirmed, or empty. */
    String confirmedCursor() {
        return steps.confirmedCursor();
    }

    private Subscriptions.Handle subscribe(String cursor, boolean resumes) {
        ClientBus source = bridge.source;
        SubscribeOptions asked = SubscribeOptions.of(bridge.options.patterns().toArray(String[]::new));
        SubscribeOptions options = source.supports(Capability.RETRY_WHEN_REFUSED) ? asked.retryWhenRefused() : asked;
        boolean keepsLog = !source.session.cursor(new Position(1, 0)).isEmpty();
        if (!keepsLog) {
            missed = resumes ? "the source cannot replay what came while the bridge was not listening" : null;
            return source.subscribeDirectly(options, this::wake);
        }
        try {
            return source.subscribeDirectly(cursor.isEmpty() ? options.fromStart() : options.after(cursor), this::wake);
        } catch (IllegalArgumentException otherTransport) {
            missed = "the target has the cursor of another kind of source under this name";
            return source.subscribeDirectly(options.fromStart(), this::wake);
        }
    }

    /** The first step tells the target where the bridge began, so that a successor can tell what it has missed. */
    private void onLive() {
        maker.requireTwoHubs();
        running = true;
        if (missed != null) {
            bridge.onLost(0, missed);
            maker.onMissed(subscription.cursor());
        } else {
            steps.addCursor(subscription.cursor());
        }
        bridge.onLive();
        bridge.executeAfter(CURSOR_PERIOD, this::refreshCursor);
        forward();
    }

    private void wake() {
        bridge.execute(this::forward);
    }

    private void forward() {
        Mailbox mailbox = subscription.queue.mailbox;
        for (int left = TURN; running && !stopped && !bridge.isEnded() && !steps.isWaiting(); left--) {
            if (left == 0) {
                wake();
                return;
            }
            DeliveryBatch current = batch != null ? batch : mailbox.next(true);
            if (current == null) {
                return;
            }
            Delivery delivery = mailbox.deliveryOf(current);
            if (delivery instanceof Gap gap) {
                maker.onGap(gap, current.gapVia());
            } else {
                maker.onEvent((Event) delivery);
            }
            batch = mailbox.advanceIn(current) ? current : null;
        }
    }

    /** Moves the target's cursor past events that were not forwarded, so that it stays within the source's log. */
    private void refreshCursor() {
        if (stopped) {
            return;
        }
        String cursor = subscription.cursor();
        if (!steps.isWaiting() && !cursor.equals(steps.cursor())) {
            steps.addCursor(cursor);
        }
        bridge.executeAfter(CURSOR_PERIOD, this::refreshCursor);
    }
}
