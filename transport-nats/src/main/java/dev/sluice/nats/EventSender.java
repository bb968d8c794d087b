package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.client.BridgeStep;
import dev.sluice.client.Extras;
import dev.sluice.client.PublishQueue;
import dev.sluice.runtime.DeadLetters;
import io.nats.client.impl.Headers;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Moves the publish queue's entries into the stream. Only one is in flight, since a new leader would store a later one
 * before an earlier one that has to be sent again.
 */
final class EventSender implements Outgoing.Listener {
    private final Context context;
    private final BridgeClaims claims;
    private final PublishQueue queue;
    private final Subjects subjects;
    private final Headers plainHeaders;
    private final AtomicBoolean awake = new AtomicBoolean();
    private Runnable cancel = () -> {};
    private long number;
    private boolean stopped;

    EventSender(Context context, BridgeClaims claims) {
        this.context = context;
        this.claims = claims;
        this.queue = context.client().publishQueue();
        this.subjects = context.subjects();
        this.plainHeaders = MessageHeaders.encode(context.name(), Map.of());
    }

    /** Any thread may call. */
    void onQueued() {
        if (!awake.get() && awake.compareAndSet(false, true)) {
            context.loop().execute(this::sendNext);
        }
    }

    void stop() {
        stopped = true;
        cancel.run();
    }

    @Override
    public void onSent(boolean mayHaveArrived) {
        queue.setSent(mayHaveArrived ? number + 1 : number);
    }

    @Override
    public void onSettled(@Nullable SluiceException failure) {
        if (!stopped) {
            cancel = () -> {};
            queue.settle(number + 1, failure);
            sendNext();
        }
    }

    private void sendNext() {
        if (stopped) {
            return;
        }
        number = queue.first();
        if (number == queue.end()) {
            awake.set(false);
            if (number == queue.end() || !awake.compareAndSet(false, true)) {
                return;
            }
        }
        Extras extras = queue.extras(number);
        BridgeStep step = extras == null ? null : extras.step();
        String tag = queue.tag(number);
        String id = context.id() + "-" + number;
        Headers headers =
                extras == null ? new Headers(plainHeaders) : MessageHeaders.encode(context.name(), extras.headers());
        var content = new Outgoing.Content(tag, subjects.subjectOf(tag), headers, queue.payload(number));
        if (step != null) {
            var sender = new StepSender(context, claims, step, () -> isFollowed(step), this);
            cancel = sender::cancel;
            sender.start(id, content);
        } else if (DeadLetters.isDeadLetter(tag)) {
            context.loop().execute(() -> onSettled(DeadLetters.refusal(tag)));
        } else {
            var event = new Outgoing(context, id, content, this);
            cancel = event::cancel;
            event.start();
        }
    }

    /** Whether the next entry is a step of the same bridge. */
    private boolean isFollowed(BridgeStep step) {
        Extras next = number + 1 < queue.end() ? queue.extras(number + 1) : null;
        BridgeStep following = next == null ? null : next.step();
        return following != null && following.claim().equals(step.claim());
    }
}
