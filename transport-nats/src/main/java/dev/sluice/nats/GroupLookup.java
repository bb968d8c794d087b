package dev.sluice.nats;

import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.Position;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds a member's group or makes it, checks its terms, and audits it. A member does this when it joins and now and then. */
final class GroupLookup {
    private final Context context;
    private final GroupConsumer group;
    private final GroupAudit audit;
    private final SubscribeOptions options;
    private final Position cursor;

    /** That of the stream on which the group was last found, or zero. */
    private long epoch;

    /** A gap that this member alone knows of, since it concerns its own cursor or the stream that it was on. */
    private Gap.@Nullable Cause missed;

    /** Is told once how a look-up has ended. */
    interface Listener {
        void onFound(GroupAudit.Finding finding);

        void onRefused(SluiceException cause);

        /** Is told that another attempt may succeed. */
        void onUnavailable();
    }

    /** Any thread may make one. It throws an {@link IllegalArgumentException} if the cursor is none. */
    GroupLookup(Context context, GroupConsumer group, SubscribeOptions options) {
        this.context = context;
        this.group = group;
        this.audit = new GroupAudit(context, group);
        this.options = options;
        this.cursor = options.cursor().map(Cursors::parse).orElse(Position.NONE);
    }

    void run(Listener listener) {
        context.stream()
                .ask(view -> group.read(view.link(), reply -> {
                    if (reply.errorCode() == Reply.CONSUMER_NOT_FOUND) {
                        // Only a newer view can tell whether the consumer has gone with its stream.
                        context.stream().ask(newer -> onMissing(newer, listener));
                    } else {
                        onRead(view, reply, listener);
                    }
                }));
    }

    private void onMissing(StreamView view, Listener listener) {
        if (view.epoch() == epoch) {
            listener.onRefused(new SluiceException(Reason.CLOSED, group + " was deleted; join again to make it anew"));
            return;
        }
        boolean foreign = epoch == 0 && !cursor.equals(Position.NONE) && cursor.epoch() != view.epoch();
        long start = epoch != 0 || foreign ? view.dropped() : startIn(view);
        Consumer<Reply> onFailed = reply -> onCreationFailed(reply, listener);
        audit.reset(
                view,
                start,
                () -> group.create(view.link(), start, reply -> {
                    if (foreign) {
                        missed = Gap.Cause.OTHER_HUB;
                    }
                    if (reply.isOk()) {
                        onRead(view, reply, listener);
                    } else {
                        onFailed.accept(reply);
                    }
                }),
                onFailed);
    }

    private long startIn(StreamView view) {
        if (!cursor.equals(Position.NONE)) {
            return Math.min(cursor.offset(), view.last());
        }
        return options.isFromStart() ? view.dropped() : view.last();
    }

    /** Another member may have made the group at the same moment, which the server reports in several ways. */
    private void onCreationFailed(Reply failure, Listener listener) {
        context.stream()
                .ask(view -> group.read(view.link(), reply -> onRead(view, reply.isOk() ? reply : failure, listener)));
    }

    private void onRead(StreamView view, Reply reply, Listener listener) {
        if (!reply.isOk()) {
            onFailed(reply, listener);
            return;
        }
        var consumer = new ConsumerView(reply.body());
        SluiceException conflict = group.conflictWith(consumer);
        if (conflict != null) {
            listener.onRefused(conflict);
            return;
        }
        if (epoch != 0 && epoch != view.epoch()) {
            missed = Gap.Cause.HUB_RESTARTED;
        }
        epoch = view.epoch();
        group.restoreReplicas(view.link(), consumer);
        audit.run(
                view,
                consumer,
                finding -> listener.onFound(withMissed(finding)),
                failure -> onFailed(failure, listener));
    }

    private GroupAudit.Finding withMissed(GroupAudit.Finding finding) {
        return missed == null
                ? finding
                : new GroupAudit.Finding(new Gap(missed, OptionalLong.empty()), next -> {
                    missed = null;
                    finding.save().accept(next);
                });
    }

    private void onFailed(Reply reply, Listener listener) {
        if (reply.isRefusal() && reply.errorCode() != Records.CHANGED) {
            listener.onRefused(reply.failure("join " + group));
        } else {
            listener.onUnavailable();
        }
    }
}
