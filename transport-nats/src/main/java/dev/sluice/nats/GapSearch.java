package dev.sluice.nats;

import static io.nats.client.support.JsonValueUtils.mapBuilder;

import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Looks up the {@link GapMark}s that concern a selection, where its filter keeps them from its consumer. */
final class GapSearch {
    private final Context context;
    private final Selection selection;

    /** By sequence number. */
    private final NavigableMap<Long, GapMark> found = new TreeMap<>();

    private long searched;

    GapSearch(Context context, Selection selection) {
        this.context = context;
        this.selection = selection;
    }

    /** Finds those after one sequence number and up to another, which the view must be newer than. */
    void cover(StreamView view, long after, long upTo, Runnable then, Consumer<Reply> onFailed) {
        searched = Math.max(searched, after);
        if (searched >= upTo || !selection.isFiltered()) {
            then.run();
            return;
        }
        MapBuilder next = mapBuilder()
                .put("seq", searched + 1)
                .put("next_by_subj", context.subjects().gaps());
        view.link().call("STREAM.MSG.GET." + context.config().stream(), next, Link.PATIENCE, reply -> {
            if (reply.isOk() && reply.storedSequence() > searched) {
                searched = reply.storedSequence();
                GapMark mark = GapMark.read(reply.storedBody());
                if (selection.overlaps(mark)) {
                    found.put(searched, mark);
                }
                cover(view, after, upTo, then, onFailed);
            } else if (reply.errorCode() == Reply.NO_MESSAGE) {
                searched = Math.max(view.last(), upTo);
                then.run();
            } else if (reply.kind() == Reply.Kind.DENIED) {
                // A user who may not read the whole stream has no way to learn of them, and docs/nats.md says so.
                searched = Long.MAX_VALUE;
                then.run();
            } else {
                onFailed.accept(reply);
            }
        });
    }

    /** Takes those that were found up to a sequence number. */
    SortedMap<Long, GapMark> take(long upTo) {
        if (found.isEmpty()) {
            return Collections.emptySortedMap();
        }
        SortedMap<Long, GapMark> taken = new TreeMap<>(found.headMap(upTo, true));
        found.headMap(upTo, true).clear();
        return taken;
    }
}
