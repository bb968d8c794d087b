package dev.sluice.core.hub.store;

import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;

/** The names of a store's files. */
final class Names {
    static final String ID = "store.id";
    static final String LOCK = "store.lock";
    static final String PID = "store.pid";

    /** A file that gets its real name once it is whole and synced. */
    static final String UNFINISHED = "store.tmp";

    private static final Pattern SEGMENT = Pattern.compile("[0-3][0-9a-f]{15}\\.log");

    /** What may be there before a store is. The last is at the root of a file system. */
    private static final Set<String> HARMLESS = Set.of(LOCK, PID, UNFINISHED, "lost+found");

    private Names() {}

    static String segment(long first) {
        return HexFormat.of().toHexDigits(first) + ".log";
    }

    static boolean isSegment(String name) {
        return SEGMENT.matcher(name).matches();
    }

    static long firstOf(String segment) {
        return HexFormat.fromHexDigitsToLong(segment, 0, 16);
    }

    static boolean isHarmless(String name) {
        return HARMLESS.contains(name);
    }
}
