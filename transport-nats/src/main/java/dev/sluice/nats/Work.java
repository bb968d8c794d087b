package dev.sluice.nats;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Membership;
import dev.sluice.client.Assignment;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.runtime.DeadLetters;
import dev.sluice.runtime.Deadline;
import dev.sluice.syntax.Text;
import io.nats.client.Message;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One message of a group on its way through a member's handler. The server knows only that the member is alive, so the member
 * itself watches the handler's time, and makes the dead letter.
 */
final class Work extends Assignment {
    private static final Duration PROGRESS_PERIOD = GroupConsumer.ACK_WAIT.dividedBy(5);

    private final Context context;
    private final Membership membership;
    private final Delivery content;
    private final Answers answers;
    private final Runnable onFree;
    private Runnable cancelProgress = () -> {};
    private Runnable cancelTimeout = () -> {};
    private boolean decided;

    /** The callback is told when the handler is free for the next message. */
    Work(Context context, Membership membership, Delivery content, Answers answers, Runnable onFree) {
        super(content, attemptOf(answers.message), NatsEvent.costOf(answers.message));
        this.context = context;
        this.membership = membership;
        this.content = content;
        this.answers = answers;
        this.onFree = onFree;
    }

    void start(DeliveryQueue queue) {
        if (attemptOf(answers.message) > Membership.MAX_ATTEMPTS) {
            finish(() -> fail("its last attempt got no answer, as when the member is killed or cut off"));
            return;
        }
        reportProgressLater();
        cancelTimeout = context.loop()
                .after(
                        membership.ackTimeout(),
                        () -> decide(() ->
                                fail("the handler did not return within " + Deadline.spell(membership.ackTimeout()))));
        queue.stage(this);
        queue.postStaged();
    }

    /** Lets another member have it, unless the handler has begun. */
    void giveBack() {
        if (withdraw()) {
            finish(() -> answers.retryAfter(Duration.ZERO));
        }
    }

    @Override
    protected void onAcknowledged() {
        context.loop().execute(() -> finish(answers::acknowledge));
    }

    @Override
    protected void onFailed(String error) {
        context.loop().execute(() -> finish(() -> fail(error)));
    }

    @Override
    protected void onAbandoned() {
        context.loop().execute(() -> finish(() -> answers.retryAfter(Duration.ZERO)));
    }

    private static int attemptOf(Message message) {
        return (int) Math.min(message.metaData().deliveredCount(), Integer.MAX_VALUE);
    }

    private void reportProgressLater() {
        cancelProgress = context.loop().after(PROGRESS_PERIOD, () -> {
            answers.stillWorking();
            reportProgressLater();
        });
    }

    private void finish(Runnable answer) {
        decide(answer);
        onFree.run();
    }

    private void decide(Runnable answer) {
        if (!decided) {
            decided = true;
            cancelProgress.run();
            cancelTimeout.run();
            answer.run();
        }
    }

    private void fail(String error) {
        int attempt = attemptOf(answers.message);
        if (attempt < Membership.MAX_ATTEMPTS) {
            answers.retryAfter(membership.backoff().multipliedBy(1L << (attempt - 1)));
        } else if (content instanceof Event event && !DeadLetters.isDeadLetter(event.tag())) {
            publishDeadLetter(event, error);
        } else {
            warn("skips a dead letter or a gap that has failed every attempt: " + error);
            answers.acknowledge();
        }
    }

    /** The original is acknowledged only once the stream has its dead letter. */
    private void publishDeadLetter(Event event, String error) {
        String tag = DeadLetters.tagOf(membership.group(), event.tag());
        Map<String, String> headers = new LinkedHashMap<>(event.headers());
        headers.put(DeadLetters.ERROR_HEADER, error);
        if (tag.equals(DeadLetters.tagOf(membership.group(), ""))) {
            headers.put(DeadLetters.TAG_HEADER, event.tag());
        }
        var letter = new Outgoing.Content(
                tag,
                context.subjects().subjectOf(tag),
                MessageHeaders.encode(event.sender().claimedName(), headers),
                event.payload());
        String id = MessageHeaders.escape("dead:" + Names.token(membership.group()) + "@" + event.cursor());
        Runnable endGoodbye = context.goodbyes().begin();
        Outgoing.Listener listener = failure -> {
            if (failure == null) {
                answers.acknowledge();
            } else {
                warn("keeps an event until its dead letter can be published: " + failure.getMessage());
                answers.retryAfter(GroupConsumer.ACK_WAIT);
            }
            endGoodbye.run();
        };
        new Outgoing(context, id, letter, listener).start();
    }

    private void warn(String text) {
        context.client().warn("The group " + Text.quote(membership.group()) + " " + text);
    }
}
