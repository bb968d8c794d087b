package dev.sluice.unix;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;

/**
 * The uid that Linux reports for every user who has no mapping in this process's user namespace. It proves nothing
 * unless all users are mapped, as they are outside a container. Each method reads files, so none is for a loop.
 */
final class OverflowUser {
    private static final Path UID_MAP = Path.of("/proc/self/uid_map");
    private static final Path OVERFLOW_UID = Path.of("/proc/sys/kernel/overflowuid");
    private static final String USUAL_UID = "65534";
    private static final long ALL_UIDS = 0xFFFF_FFFFL;

    /** A mapping never changes once it is written, so this answer is kept. */
    private static volatile boolean allMapped =
            !System.getProperty("os.name", "").startsWith("Linux");

    private OverflowUser() {}

    static boolean is(int uid) {
        return !isEveryUserMapped() && Integer.toUnsignedString(uid).equals(uid());
    }

    /** The JDK's principals do not show their uid, but are equal when it is. */
    static boolean is(UserPrincipal user) {
        try {
            return !isEveryUserMapped()
                    && user.equals(FileSystems.getDefault()
                            .getUserPrincipalLookupService()
                            .lookupPrincipalByName(uid()));
        } catch (IOException cannotTell) {
            return true;
        }
    }

    private static boolean isEveryUserMapped() {
        if (!allMapped) {
            try {
                allMapped = Files.readAllLines(UID_MAP).stream()
                                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                                .sum()
                        == ALL_UIDS;
            } catch (IOException e) {
                // A kernel without user namespaces has no such file.
                return Files.notExists(UID_MAP) && Files.exists(UID_MAP.resolveSibling("status"));
            }
        }
        return allMapped;
    }

    private static String uid() {
        try {
            return Files.readAllLines(OVERFLOW_UID).get(0);
        } catch (IOException hidden) {
            return USUAL_UID;
        }
    }
}
