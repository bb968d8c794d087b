package dev.sluice.bench.contender;

import dev.sluice.bench.process.Resources;
import java.io.File;
import java.io.FileNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The contenders by name. */
public final class Contenders {
    /** Those that are compared on the workloads without a store, unless others are asked for. */
    public static final List<String> COMPARED =
            List.of("sluice-unix", "sluice-tcp", "sluice-direct", "jeromq", "nats", "redis", "relay", "aeron");

    /** Those, and the {@link StoredContenders}. */
    public static final List<String> ALL_COMPARED = Stream.concat(COMPARED.stream(), StoredContenders.COMPARED.stream())
            .distinct()
            .toList();

    /** Those that are no buses, and show what sockets and shared memory allow. */
    public static final List<String> LIMITS = List.of("relay", "aeron");

    /** Those that are compared on requests. */
    public static final List<String> WITH_REQUESTS = List.of("sluice-unix", "sluice-tcp", "nats");

    /** Further ways to run Sluice. */
    public static final List<String> VARIANTS = List.of("sluice-nio", "sluice-tls");

    private static final Map<String, String> PROGRAMS = Map.of(
            "nats",
            "nats-server",
            "jetstream",
            "nats-server",
            "redis",
            "redis-server",
            "redis-streams",
            "redis-server");

    private Contenders() {}

    /** Starts a contender, which runs until the owner is closed. */
    public static Contender start(String name, Resources owner) throws Exception {
        return switch (name) {
            case "sluice-unix" -> new SluiceContender(owner, SluiceHub.unix(owner, ""));
            case "sluice-nio" -> new SluiceContender(owner, SluiceHub.unix(owner, "?io=nio"));
            case "sluice-direct" -> new SluiceContender(owner, SluiceHub.unix(owner, "?loops=1&dispatch=direct"));
            case "sluice-tcp" -> new SluiceContender(owner, SluiceHub.tcp(owner));
            case "sluice-tls" -> new SluiceContender(owner, SluiceHub.tls(owner));
            case "jeromq" -> new JeroMqContender(owner);
            case "nats" -> new NatsContender(owner, server(name));
            case "redis" -> new RedisContender(owner, server(name));
            case "relay" -> new RelayContender(owner);
            case "aeron" -> new AeronContender(owner);
            default -> throw unknown(name);
        };
    }

    /** Throws {@code IllegalArgumentException} unless a contender has this name. */
    public static void requireKnown(String name) {
        if (!ALL_COMPARED.contains(name) && !VARIANTS.contains(name)) {
            throw unknown(name);
        }
    }

    /** The flags that a JVM needs to run this contender's clients. */
    public static String jvmFlags(String name) {
        return name.equals("aeron") ? AeronDriver.JVM_FLAGS : "";
    }

    /** The program that this contender needs, if it is not installed. */
    public static Optional<String> missingProgram(String name) {
        return Optional.ofNullable(PROGRAMS.get(name))
                .filter(program -> find(program).isEmpty());
    }

    private static IllegalArgumentException unknown(String name) {
        return new IllegalArgumentException(
                "no contender is called " + name + "; there are " + ALL_COMPARED + " and " + VARIANTS);
    }

    static String server(String name) throws FileNotFoundException {
        String program = PROGRAMS.getOrDefault(name, name);
        return find(program).orElseThrow(() -> new FileNotFoundException(program + " is not installed"));
    }

    /** Debian puts nats-server in /usr/sbin, which is not on an ordinary user's path. */
    private static Optional<String> find(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .findFirst();
    }
}
