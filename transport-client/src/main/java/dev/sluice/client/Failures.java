package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The failed events that have no receipt, until a flush or the close reports them. The outbox's lock guards it. */
final class Failures {
    private final Map<Reason, Tally> unreported = new EnumMap<>(Reason.class);
    private long total;
    private long reported;
    private @Nullable SluiceException latest;

    void add(SluiceException failure, long count) {
        if (count > 0) {
            total += count;
            latest = failure;
            unreported.merge(
                    failure.reason(),
                    new Tally(failure, count),
                    (old, more) -> new Tally(old.first, old.count + count));
        }
    }

    /** What a caller passes to {@link #report} later, so that another caller's report hides nothing from it. */
    long mark() {
        return reported;
    }

    @Nullable
    SluiceException report(long mark) {
        SluiceException last = latest;
        if (total == mark || last == null) {
            return null;
        }
        var parts = new ArrayList<String>();
        unreported.forEach((reason, tally) -> parts.add(events(tally.count) + " failed: " + tally.first.getMessage()));
        if (reported > mark) {
            parts.add(events(reported - mark) + " failed, as another flush was told too: " + last.getMessage());
        }
        Reason reason = unreported.containsKey(Reason.OUTCOME_UNKNOWN) ? Reason.OUTCOME_UNKNOWN : last.reason();
        unreported.clear();
        reported = total;
        return new SluiceException(reason, String.join("; and ", parts));
    }

    static String events(long count) {
        return count == 1 ? "1 event" : count + " events";
    }

    private record Tally(SluiceException first, long count) {}
}
