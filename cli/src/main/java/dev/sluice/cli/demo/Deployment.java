package dev.sluice.cli.demo;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.syntax.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The demo's processes and what they share.
 *
 * @param master the address of the master's hub
 * @param ownsHub whether that hub is one of the processes
 * @param run starts all tags and names, so that nothing is mixed up with what a given hub already holds
 * @param file what the agents work on
 */
public record Deployment(String master, boolean ownsHub, String run, Path file) {
    static final List<String> AGENTS = List.of("agent1", "agent2", "agent3");
    static final String HUB = "the master's hub";

    private static final List<String> WORKERS = List.of("worker1", "worker2");

    /**
     * Runs the demo on the largest file under {@code work}, with its sockets and stores in a directory.
     *
     * @param givenMaster the address of a hub to use for the master, or null to start one
     */
    public static void run(Path directory, @Nullable String givenMaster, Path work, Consumer<String> say)
            throws IOException, InterruptedException {
        if (givenMaster != null) {
            requireCapable(givenMaster);
        }
        var deployment = new Deployment(
                givenMaster == null ? "unix:" + directory.resolve("master") : givenMaster,
                givenMaster == null,
                "demo-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()),
                largestFile(work));
        var processes = new Processes(directory.resolve("log"));
        try {
            deployment.start(directory, processes, say);
            Master.run(deployment, processes, say);
        } finally {
            processes.stop();
        }
    }

    static String bridgesOf(String agent) {
        return agent + "'s bridges";
    }

    /** Fails before any process has started, so that the user gets one plain error. */
    private static void requireCapable(String master) throws IOException {
        try (Bus bus = Bus.connect(master)) {
            if (!bus.supports(Capability.BRIDGES) || !bus.supports(Capability.GROUPS)) {
                throw new IOException("the demo needs bridges and groups, and the hub of --master does not support"
                        + " them; give a newer hub or NATS, or leave --master out");
            }
        }
    }

    private void start(Path directory, Processes processes, Consumer<String> say) throws IOException {
        say.accept("master: at " + Address.parse(master, Map.of()) + (ownsHub ? ", with a store" : ""));
        if (ownsHub) {
            processes.start(HUB, MasterHub.class, master, store(directory, "master"));
        }
        for (String agent : AGENTS) {
            String own = "unix:" + directory.resolve(agent) + "?sndbuf=8KiB";
            processes.start(agent, Agent.class, agent, own, store(directory, agent));
            processes.start(bridgesOf(agent), AgentBridges.class, run + "-" + agent, own, master, run);
            say.accept("  " + agent + ": has a hub with a store, and bridges to and from the master");
        }
        for (String worker : WORKERS) {
            processes.start(worker, Worker.class, worker, master, run, file.toString());
            say.accept("  " + worker + ": is a member of the group that checks the results");
        }
    }

    private static String store(Path directory, String owner) {
        return directory.resolve(owner + "-store").toString();
    }

    private static Path largestFile(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(path -> Files.isRegularFile(path) && Files.isReadable(path))
                    .max(Comparator.comparingLong(path -> path.toFile().length()))
                    .orElseThrow(() -> new IOException("no file under " + directory + " can be read"));
        }
    }
}
