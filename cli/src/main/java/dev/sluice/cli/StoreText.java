package dev.sluice.cli;

import dev.sluice.core.inspect.StoreCheck;
import dev.sluice.syntax.Text;
import java.util.ArrayList;
import java.util.List;

/** The report of a store's check as lines for people. The verdict comes last. */
final class StoreText {
    private StoreText() {}

    static List<String> lines(StoreCheck.Report report) {
        List<String> lines = new ArrayList<>();
        lines.add("store    " + Human.bytes(report.bytes()) + " in " + Human.count(report.segments(), "segment")
                + ", format " + report.version());
        lines.add("events   " + report.events()
                + report.oldest().map(time -> ", from " + time).orElse("")
                + report.newest().map(time -> " to " + time).orElse(""));
        if (report.tornBytes() > 0) {
            lines.add("torn     " + Human.bytes(report.tornBytes())
                    + " at the end were never synced; the next start cuts them off");
        }
        for (StoreCheck.Damage damage : report.damage()) {
            lines.add("damage   " + damage.file() + " at offset " + damage.offset() + ": " + damage.description());
        }
        lines.add(
                report.damage().isEmpty()
                        ? "ok: no damage"
                        : "DAMAGED in " + Human.count(report.damage().size(), "place")
                                + "; a hub still starts on it, and subscribers get a gap where events are lost");
        return lines.stream().map(Text::escape).toList();
    }
}
