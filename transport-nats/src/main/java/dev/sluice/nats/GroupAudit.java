package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.readLong;

import dev.sluice.Gap;
import dev.sluice.client.Position;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.util.Collection;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the gaps of a group. Its consumer skips what retention has dropped without a trace, so one of the {@link Records}
 * keeps the sequence number up to which the group is known to have missed nothing that was not reported.
 */
final class GroupAudit {
    private final Context context;
    private final GroupConsumer group;
    private final Records records;
    private final String key;

    /** What this member has reported, in case the record could not be written. */
    private Position reported = Position.NONE;

    /**
     * The result of one audit.
     *
     * @param gap what the group has missed since the last, or null
     * @param save records it, once any gap is handled, and then runs its argument
     */
    record Finding(@Nullable Gap gap, Consumer<Runnable> save) {}

    GroupAudit(Context context, GroupConsumer group) {
        this.context = context;
        this.group = group;
        this.records = new Records(context);
        this.key = "group." + group.name.substring(GroupConsumer.PREFIX.length());
    }

    /** Forgets an earlier group of that name, for a new one that starts after this sequence number. */
    void reset(StreamView view, long start, Runnable then, Consumer<Reply> onFailed) {
        records.read(
                view,
                key,
                found -> records.write(view, key, found.revision(), json(view, start), unused -> then.run(), onFailed),
                onFailed);
    }

    /** Audits the group as it was at some time after the view. */
    void run(StreamView before, ConsumerView consumer, Consumer<Finding> then, Consumer<Reply> onFailed) {
        long done = consumer.backlog() == 0 ? Math.max(before.last(), consumer.done()) : consumer.done();
        records.read(
                before,
                key,
                found -> context.stream().ask(after -> {
                    long own = reported.epoch() == after.epoch() ? reported.offset() : 0;
                    long audited = Math.max(own, readLong(found.value(), "audited", consumer.start()));
                    if (after.epoch() == before.epoch()) {
                        compare(after, found.revision(), audited, done, then, onFailed);
                    } else {
                        onFailed.accept(Reply.without(Reply.Kind.SILENCE, key));
                    }
                }),
                onFailed);
    }

    private void compare(
            StreamView view, long revision, long audited, long done, Consumer<Finding> then, Consumer<Reply> onFailed) {
        long reached = Math.max(done, view.dropped());
        Consumer<Runnable> save = next -> {
            reported = new Position(view.epoch(), Math.max(audited, reached));
            if (reached > audited) {
                records.write(view, key, revision, json(view, reached), unused -> next.run(), unused -> next.run());
            } else {
                next.run();
            }
        };
        if (view.dropped() > audited) {
            then.accept(new Finding(new Gap(Gap.Cause.OVERRUN, OptionalLong.empty()), save));
            return;
        }
        var search = new GapSearch(context, group.selection);
        search.cover(
                view,
                audited,
                done,
                () -> then.accept(new Finding(gapOf(search.take(done).values()), save)),
                onFailed);
    }

    private static @Nullable Gap gapOf(Collection<GapMark> marks) {
        if (marks.size() > 1) {
            return new Gap(Gap.Cause.BRIDGED, OptionalLong.empty());
        }
        return marks.isEmpty() ? null : marks.iterator().next().gap();
    }

    private static MapBuilder json(StreamView view, long audited) {
        return Records.valueIn(view.epoch()).put("audited", audited);
    }
}
