package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.BridgeStep;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.syntax.Text;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one step of a bridge: it stores the event or a {@link GapMark}, and then moves the bridge's cursor. Those are two
 * writes, so an event's message id is made of the source's cursor, and the server drops it if a successor sends it again.
 */
final class StepSender {
    private final Context context;
    private final BridgeClaims claims;
    private final BridgeStep step;
    private final BooleanSupplier followed;
    private final Outgoing.Listener listener;
    private @Nullable Outgoing message;
    private boolean cancelled;

    /** The supplier says whether the bridge's next step is queued already. */
    StepSender(
            Context context,
            BridgeClaims claims,
            BridgeStep step,
            BooleanSupplier followed,
            Outgoing.Listener listener) {
        this.context = context;
        this.claims = claims;
        this.step = step;
        this.followed = followed;
        this.listener = listener;
    }

    /** The id is for a message that no cursor identifies. */
    void start(String ownId, Outgoing.Content entry) {
        String id = step.cursor().isEmpty()
                ? ownId
                : MessageHeaders.escape(Names.token(step.claim().name()) + "@" + step.cursor());
        if (!claims.isNext(step)) {
            context.loop().execute(() -> listener.onSettled(BridgeClaims.lost(step)));
            return;
        }
        listener.onSent(true);
        switch (step.kind()) {
            case EVENT -> sendEvent(id, entry);
            case LOST_EVENT -> sendMark(id, GapMark.ofEvent(entry), null);
            case GAP -> sendMark(ownId, GapMark.ofPatterns(step.patterns(), entry), null);
            case CURSOR -> context.loop().execute(() -> take(null));
        }
    }

    void cancel() {
        cancelled = true;
        if (message != null) {
            message.cancel();
        }
    }

    private void sendEvent(String id, Outgoing.Content event) {
        if (DeadLetters.isDeadLetter(event.tag())) {
            context.loop().execute(() -> take(DeadLetters.refusal(event.tag())));
            return;
        }
        send(id, event, failure -> {
            if (failure == null || (failure.reason() == Reason.DENIED && isForbidden())) {
                take(failure);
            } else if (failure.reason() == Reason.TOO_LARGE) {
                sendMark(id, GapMark.ofEvent(event), failure);
            } else {
                fail(failure);
            }
        });
    }

    /** A bridge that may not report a gap waits until it may, since the loss would otherwise be silent. */
    private void sendMark(String id, GapMark mark, @Nullable SluiceException outcome) {
        send(id, mark.content(context.subjects()), failure -> {
            if (failure == null) {
                take(outcome);
            } else {
                fail(failure);
            }
        });
    }

    private void send(String id, Outgoing.Content content, Outgoing.Listener then) {
        message = new Outgoing(context, id, content, then);
        message.start();
    }

    private boolean isForbidden() {
        return message != null && message.isForbidden();
    }

    private void take(@Nullable SluiceException outcome) {
        if (!cancelled) {
            claims.take(
                    step,
                    followed.getAsBoolean(),
                    kept -> listener.onSettled(kept || outcome != null ? outcome : BridgeClaims.lost(step)));
        }
    }

    /** The reason must be one after which the bridge tries the step again. */
    private void fail(SluiceException cause) {
        context.client()
                .warn("The bridge " + Text.quote(step.claim().name()) + " will try again: " + cause.getMessage());
        listener.onSettled(
                cause.reason() == Reason.OUTCOME_UNKNOWN
                        ? cause
                        : new SluiceException(Reason.UNREACHABLE, String.valueOf(cause.getMessage())));
    }
}
