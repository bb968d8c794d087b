package dev.sluice.bench.contender;

import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The contenders that keep events on disk and acknowledge them, by name. */
public final class StoredContenders {
    /** Those that {@code compare} runs on the stored workloads. */
    public static final List<String> COMPARED = List.of("sluice-unix", "sluice-tcp", "jetstream", "redis-streams");

    /** The sync policy under which an event is on the disk before it is acknowledged. */
    public static final String ALWAYS = "always";

    /** The sync policy of the comparison, which is the closest that all of its contenders have. */
    public static final String EACH_SECOND = "1s";

    /** What each contender does under {@link #EACH_SECOND}, for the report. */
    public static final String POLICIES = "The stored workloads count events that were both acknowledged and delivered."
            + " Sluice has sync=1s, and Redis has appendfsync everysec. JetStream keeps its default of a sync every two"
            + " minutes, which nats-server 2.9 cannot change.";

    private StoredContenders() {}

    /** Starts a contender with one of the two sync policies. It runs until the owner is closed. */
    public static Contender start(String name, String sync, Resources owner) throws Exception {
        if (!sync.equals(ALWAYS) && !sync.equals(EACH_SECOND)) {
            throw new IllegalArgumentException("sync is " + sync + " but must be " + ALWAYS + " or " + EACH_SECOND);
        }
        boolean always = sync.equals(ALWAYS);
        Path disk = directory(owner);
        String settings = "?store=" + disk + "&sync=" + sync;
        return switch (name) {
            case "sluice-unix" -> new SluiceContender(owner, SluiceHub.unix(owner, settings));
            case "sluice-tcp" ->
                new SluiceContender(owner, SluiceHub.start(owner, Jvm.forHub(), "tcp://127.0.0.1:0" + settings));
            case "redis-streams" -> new RedisStreamsContender(owner, Contenders.server(name), disk, always);
            case "jetstream" -> {
                require(!always, "jetstream runs only with sync=" + EACH_SECOND);
                yield new JetStreamContender(owner, Contenders.server(name), disk);
            }
            case "sync-loop" -> {
                require(always, "sync-loop runs only with sync=" + ALWAYS);
                yield new SyncLoopContender(owner, disk);
            }
            default ->
                throw new IllegalArgumentException(
                        "no contender with a store is called " + name + "; there are " + COMPARED + " and sync-loop");
        };
    }

    /** A temporary directory on a real disk, which /tmp often is not. */
    public static Path directory(Resources owner) throws IOException {
        return owner.directory(Path.of(System.getProperty("sluice.bench.disk", "/var/tmp")));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
