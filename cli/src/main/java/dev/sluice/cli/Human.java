package dev.sluice.cli;

import dev.sluice.Gap;
import dev.sluice.Sender;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Quantities and names as people read them, the same in every locale. */
final class Human {
    private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

    private Human() {}

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String bytes(long bytes) {
        double amount = (double) bytes;
        int unit = 0;
        for (; amount >= 1024 && unit < UNITS.size() - 1; unit++) {
            amount /= 1024;
        }
        return decimal(amount) + " " + UNITS.get(unit);
    }

    static String decimal(double amount) {
        return String.format(Locale.ROOT, "%.1f", amount).replace(".0", "");
    }

    static String duration(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d" + time.toHoursPart() + "h";
        } else if (time.toHours() > 0) {
            return time.toHours() + "h" + time.toMinutesPart() + "m";
        } else if (time.toMinutes() > 0) {
            return time.toMinutes() + "m" + time.toSecondsPart() + "s";
        }
        return time.toMillis() >= 1000 ? decimal(time.toMillis() / 1000.0) + "s" : time.toMillis() + "ms";
    }

    /** The claimed name is quoted, so that it cannot pass for the verified part. */
    static String sender(Sender sender) {
        String verified =
                switch (sender.proof()) {
                    case NONE -> "unverified";
                    case OS_USER -> "user:" + Text.escape(sender.identity());
                    case CERTIFICATE -> "cert:" + Text.escape(sender.identity());
                };
        return verified + (sender.claimedName().isEmpty() ? "" : " (claims " + Text.quote(sender.claimedName()) + ")");
    }

    static String gap(Gap gap) {
        return (gap.lost().isPresent() ? count(gap.lost().getAsLong(), "event") : "an unknown number of events")
                + " lost (" + gap.cause().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ")";
    }
}
