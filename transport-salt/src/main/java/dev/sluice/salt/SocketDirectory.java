package dev.sluice.salt;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one bus's sockets in Salt's {@code sock_dir}. It reads the file system, so it must not run on a loop. */
final class SocketDirectory {
    private static final String MASTER = "master_event";
    private static final Pattern SOCKET =
            Pattern.compile("(master_event|minion_event_[0-9a-f]{10})_(?:pub|pull)\\.ipc");

    /** The values of a minion's {@code hash_type}, its default first. */
    private static final List<String> HASHES = List.of("SHA-256", "SHA-512", "SHA-384", "SHA-224", "SHA-1", "MD5");

    private final Path directory;
    private final @Nullable String minionId;

    /** Kept once found, so that a reconnect never moves to another bus that has appeared in the directory. */
    private @Nullable String bus;

    SocketDirectory(Path directory, @Nullable String minionId) {
        this.directory = directory;
        this.minionId = minionId;
    }

    Path path() {
        return directory;
    }

    /**
     * The path of the bus's {@code pub} or {@code pull} socket.
     *
     * @throws SluiceException if there is no such bus yet, or several to choose from
     */
    synchronized Path socket(String side) {
        if (minionId != null) {
            bus = ofMinion(minionId, buses());
        } else if (bus == null) {
            bus = theOnly(buses());
        }
        return directory.resolve(bus + "_" + side + ".ipc");
    }

    private String ofMinion(String id, List<String> buses) {
        return HASHES.stream()
                .map(hash -> minionBus(id, hash))
                .filter(buses::contains)
                .findFirst()
                .orElseThrow(() -> failure(
                        Reason.UNREACHABLE,
                        "has no sockets of the minion " + Text.quote(id) + " (" + minionBus(id, HASHES.get(0))
                                + "_pub.ipc); check the id, and that this minion has started"));
    }

    private String theOnly(List<String> buses) {
        if (buses.contains(MASTER)) {
            return MASTER;
        }
        if (buses.isEmpty()) {
            throw failure(
                    Reason.UNREACHABLE,
                    "has no master_event_pub.ipc and no minion_event_*_pub.ipc; start Salt, or name its sock_dir,"
                            + " such as /var/run/salt/master or /var/run/salt/minion");
        }
        if (buses.size() > 1) {
            throw failure(
                    Reason.UNREACHABLE,
                    "has the sockets of " + buses.size() + " minions (" + String.join(", ", buses)
                            + "); pick one by its minion id, as in ?id=web01");
        }
        return buses.get(0);
    }

    private List<String> buses() {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> SOCKET.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> name.group(1))
                    .distinct()
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            throw failure(Reason.UNREACHABLE, "does not exist; start Salt, or check sock_dir in its configuration");
        } catch (NotDirectoryException e) {
            throw failure(Reason.UNREACHABLE, "is not a directory; name the directory that holds Salt's sockets");
        } catch (AccessDeniedException e) {
            throw failure(Reason.DENIED, "cannot be read: permission denied; run as Salt's user");
        } catch (IOException e) {
            throw failure(Reason.UNREACHABLE, "cannot be read: " + Text.escape(e.toString()));
        }
    }

    private static String minionBus(String id, String hash) {
        try {
            byte[] digest = MessageDigest.getInstance(hash).digest(id.getBytes(StandardCharsets.UTF_8));
            return "minion_event_" + HexFormat.of().formatHex(digest, 0, 5);
        } catch (NoSuchAlgorithmException e) {
            return ""; // A JVM in FIPS mode lacks the weak hashes, and no bus has this name.
        }
    }

    private SluiceException failure(Reason reason, String what) {
        return new SluiceException(reason, "the socket directory " + Text.quote(directory.toString()) + " " + what);
    }
}
