package dev.sluice.client;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.BridgeStep.Kind;
import dev.sluice.consumer.ConsumerState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a bridge's steps under one claim, puts them into the target's publish queue, and follows their outcomes. A step
 * that finds no room waits in line without a thread and without a deadline. It belongs to the bridge's serial executor, but
 * for the outcomes, which come on any thread.
 */
final class StepQueue {
    private static final String NO_TAG = "-";
    private static final Payload NO_PAYLOAD = Payload.of(Map.of());

    private final ClientBridge bridge;
    private final ClientBus target;
    private final BridgeClaim claim;
    private final ConsumerState consumer;
    private final Runnable onRoom;
    private final Consumer<SluiceException> onFailed;
    private long number;
    private String cursor = "";
    private @Nullable BlockedPublish waiting;
    private long confirmedNumber;
    private String confirmedCursor = "";

    /** Makes one whose first step follows this number. Its steps count as this consumer's output. */
    StepQueue(
            ClientBridge bridge,
            BridgeClaim claim,
            long number,
            ConsumerState consumer,
            Runnable onRoom,
            Consumer<SluiceException> onFailed) {
        this.bridge = bridge;
        this.target = bridge.target;
        this.claim = claim;
        this.number = number;
        this.consumer = consumer;
        this.onRoom = onRoom;
        this.onFailed = onFailed;
    }

    /** Adds an event, or its loss if the session knows already that the target would refuse it. */
    void addEvent(String tag, Payload given, Map<String, String> headers, String after) {
        Payload payload;
        try {
            payload = target.session.prepare(tag, given);
        } catch (SluiceException refusal) {
            add(step(Kind.LOST_EVENT, after, List.of()), tag, NO_PAYLOAD, headers, refusal);
            return;
        }
        add(step(Kind.EVENT, after, List.of()), tag, payload, headers, null);
    }

    void addGap(List<String> patterns, Map<String, String> via, String after) {
        add(step(Kind.GAP, after, patterns), NO_TAG, NO_PAYLOAD, via, null);
    }

    void addCursor(String after) {
        add(step(Kind.CURSOR, after, List.of()), NO_TAG, NO_PAYLOAD, Map.of(), null);
    }

    /** The cursor of the last step. */
    String cursor() {
        return cursor;
    }

    synchronized String confirmedCursor() {
        return confirmedCursor;
    }

    /** Whether the last step is still waiting for room, so that no other may be added. */
    boolean isWaiting() {
        BlockedPublish last = waiting;
        if (last == null || last.decided.getCount() > 0) {
            return last != null;
        }
        waiting = null;
        if (last.refusal != null) {
            throw last.refusal;
        }
        target.session.onQueued(last.payload.size());
        return false;
    }

    /** Takes back the step that is waiting for room, if there is one. */
    void withdraw() {
        if (waiting != null && !target.outbox.leave(waiting)) {
            target.session.onAwaited();
        }
        waiting = null;
    }

    private BridgeStep step(Kind kind, String after, List<String> patterns) {
        cursor = after;
        return new BridgeStep(kind, claim, ++number, after, patterns);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
    private void add(
            BridgeStep step, String tag, Payload payload, Map<String, String> headers, @Nullable SluiceException loss) {
        var extras = new Extras(headers, step);
        var receipt = new CompletableFuture<Void>();
        receipt.whenComplete((unused, failure) -> onOutcome(step, loss, failure));
        consumer.onPublishing(target.pressure);
        if (target.outbox.offer(tag, payload, extras, consumer, receipt)) {
            target.session.onQueued(payload.size());
        } else {
            waiting = new BlockedPublish(tag, payload, extras, consumer, receipt);
            waiting.onDecided = onRoom;
            target.outbox.join(waiting);
            target.session.onAwaited();
        }
    }

    /** An event counts as lost only once the target has moved past it, since until then it may be tried again. */
    private void onOutcome(BridgeStep step, @Nullable SluiceException loss, @Nullable Throwable failure) {
        if (failure != null) {
            SluiceException cause = ClientBridge.asSluiceException(failure);
            if (step.kind() != Kind.EVENT || (cause.reason() != Reason.TOO_LARGE && cause.reason() != Reason.DENIED)) {
                onFailed.accept(cause);
                return;
            }
            bridge.onLost(1, String.valueOf(cause.getMessage()));
        } else if (loss != null) {
            bridge.onLost(1, String.valueOf(loss.getMessage()));
        } else if (step.kind() == Kind.EVENT) {
            bridge.onForwarded();
        }
        confirm(step);
    }

    private synchronized void confirm(BridgeStep step) {
        if (step.number() > confirmedNumber) {
            confirmedNumber = step.number();
            confirmedCursor = step.cursor();
        }
    }
}
