package dev.sluice.nats;

import dev.sluice.Capability;
import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.DeliveryQueue;
import io.nats.client.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One member of a group. It asks for one event at a time, because JetStream counts every delivery as an attempt: events that
 * waited here would lose one whenever the member left or was killed.
 */
final class Member implements Receiver, Puller.Listener, GroupLookup.Listener {
    private static final Duration AUDIT_PERIOD = Duration.ofSeconds(5);
    private static final Duration REFUSED_PAUSE = Duration.ofSeconds(2);

    private final Context context;
    private final DeliveryQueue queue;
    private final Membership membership;
    private final GroupConsumer group;
    private final GroupLookup lookup;
    private Runnable cancelTimer = () -> {};
    private @Nullable Puller puller;
    private @Nullable Work work;
    private @Nullable GapReport report;
    private @Nullable Runnable endGoodbye;

    /** Whether a look-up, or the report of what it found, is under way. */
    private boolean looking;

    private boolean live;
    private boolean closed;

    /** Any thread may make one. */
    Member(Context context, DeliveryQueue queue, Membership membership) {
        if (queue.options().startTime().isPresent()) {
            throw new SluiceException(
                    Reason.UNSUPPORTED,
                    "a group cannot start at a time; start it at the present, at the oldest event or after a cursor");
        }
        this.context = context;
        this.queue = queue;
        this.membership = membership;
        this.group = new GroupConsumer(context, membership, queue.options().patterns());
        this.lookup = new GroupLookup(context, group, queue.options());
    }

    @Override
    public void open() {
        stopPulling();
        lookAfter(Duration.ZERO);
    }

    /** A last look-up records how far the group has come, and gives an event that was on its way the time to arrive. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        cancelTimer.run();
        if (work != null) {
            work.giveBack();
        }
        if (puller == null || (report != null && report.withdraw())) {
            leave();
            return;
        }
        endGoodbye = context.goodbyes().begin();
        if (!looking) {
            lookup.run(this);
        }
    }

    @Override
    public void onFound(GroupAudit.Finding finding) {
        Gap gap = finding.gap();
        if (closed) {
            if (gap == null) {
                finding.save().accept(this::leave);
            } else {
                leave();
            }
            return;
        }
        if (puller == null) {
            puller = new Puller(context, context.stream().link().orElseThrow(), group.name, this);
        }
        live = true;
        queue.onLive();
        Runnable saved = () -> finding.save().accept(() -> onLooked(AUDIT_PERIOD));
        if (gap == null) {
            saved.run();
        } else {
            report = new GapReport(gap, context.loop(), saved, this::leave);
            queue.stage(report);
            queue.postStaged();
        }
        pull();
    }

    @Override
    public void onRefused(SluiceException cause) {
        stopPulling();
        boolean patient = cause.reason() == Reason.LIMIT
                || queue.options().capabilities().contains(Capability.RETRY_WHEN_REFUSED);
        if (closed) {
            leave();
        } else if (live && patient && cause.reason() != Reason.CLOSED) {
            context.client().warn("Trying again to join " + group + ": " + cause.getMessage());
            onLooked(REFUSED_PAUSE);
        } else {
            close();
            queue.fail(cause);
        }
    }

    @Override
    public void onUnavailable() {
        onLooked(StreamReader.PAUSE);
    }

    @Override
    public void onMessage(Message message) {
        var answers = new Answers(context, message);
        Delivery delivery = group.selection.deliveryOf(message, context.stream().epoch());
        if (delivery == null) {
            answers.acknowledge();
        } else if (closed || work != null) {
            answers.retryAfter(Duration.ZERO);
        } else {
            work = new Work(context, membership, delivery, answers, () -> {
                work = null;
                pull();
            });
            work.start(queue);
        }
        pull();
    }

    @Override
    public void onIdle(long delivered, long sequence) {
        // The audit finds what a subscription would learn from this.
    }

    @Override
    public void onPullEnded() {
        pull();
    }

    @Override
    public void onLost() {
        stopPulling();
        lookAfter(StreamReader.PAUSE);
    }

    @Override
    public void onDenied(Reply denial) {
        onRefused(denial.failure("take events of " + group));
    }

    private void onLooked(Duration pause) {
        looking = false;
        if (closed) {
            leave();
        } else {
            lookAfter(puller == null && pause.equals(AUDIT_PERIOD) ? StreamReader.PAUSE : pause);
        }
    }

    private void lookAfter(Duration pause) {
        if (!closed && !looking) {
            cancelTimer.run();
            cancelTimer = context.loop().after(pause, () -> {
                looking = true;
                lookup.run(this);
            });
        }
    }

    private void pull() {
        if (puller != null && work == null && !closed) {
            puller.pull(1, Integer.MAX_VALUE);
        }
    }

    private void stopPulling() {
        if (puller != null) {
            puller.close();
            puller = null;
        }
    }

    private void leave() {
        stopPulling();
        if (endGoodbye != null) {
            endGoodbye.run();
            endGoodbye = null;
        }
    }
}
