package dev.sluice.cli.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gather;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The master. It starts three agents, gives them two jobs and gathers the results. */
public final class Master {
    private static final List<String> AGENTS = List.of("agent1", "agent2", "agent3");
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** The last, with its key and headers, makes a result of exactly 1 MiB: the default {@code maxEventSize}. */
    private static final List<Integer> LENGTHS = List.of(29_000, 350_000, (1 << 20) - 12);

    private final Bus bus;
    private final Consumer<String> say;

    private Master(Bus bus, Consumer<String> say) {
        this.bus = bus;
        this.say = say;
    }

    /** Runs the demo on the files under {@code work}, with its buses in the directory {@code sockets}. */
    public static void run(Path sockets, Path work, Consumer<String> say) throws IOException, InterruptedException {
        String address = "unix:" + sockets.resolve("master");
        List<Process> agents = new ArrayList<>();
        try (Hub hub = Hub.bind(address);
                Bus bus = Bus.connect(address);
                Inbox ready = bus.inbox("agent/*/ready")) {
            say.accept("master: listening on " + address);
            try {
                for (String name : AGENTS) {
                    agents.add(start(name, "unix:" + sockets.resolve(name) + "?sndbuf=8KiB", address));
                }
                var master = new Master(bus, say);
                master.greet(ready);
                List<Path> files = largestFirst(work);
                master.hash(work, files);
                master.read(files.get(0));
            } finally {
                stop(agents);
            }
        }
        say.accept(
                "master: done; every result crossed its agent's own bus, with 8 KiB send buffers, and then this one");
    }

    private void greet(Inbox ready) throws IOException {
        for (int i = 0; i < AGENTS.size(); i++) {
            if (!(ready.poll(TIMEOUT) instanceof Event hello)) {
                throw new IOException("only " + i + " agents started");
            }
            say.accept("  " + hello.data().getString("name") + ": ready, as "
                    + hello.sender().claimedName());
        }
    }

    private void hash(Path directory, List<Path> files) throws IOException {
        say.accept("master: hash the " + files.size() + " files under " + directory);
        IntFunction<Map<String, ?>> everyThirdFile = agent -> Map.of(
                "files",
                IntStream.iterate(agent, i -> i < files.size(), i -> i + AGENTS.size())
                        .mapToObj(i -> files.get(i).toString())
                        .toList());
        for (Event result : gather("hash", everyThirdFile)) {
            int count = result.data().getMap("sha256").size();
            report(result, "SHA-256 of " + count + " files, " + (result.data().getLong("hashed") >> 20) + " MiB");
        }
    }

    private void read(Path file) throws IOException {
        say.accept("master: send back the start of " + file);
        List<Event> results = gather("read", agent -> Map.of("file", file.toString(), "length", LENGTHS.get(agent)));
        for (int agent = 0; agent < results.size(); agent++) {
            Event result = results.get(agent);
            try (InputStream in = Files.newInputStream(file)) {
                if (!Arrays.equals(result.data().getBytes("bytes"), in.readNBytes(LENGTHS.get(agent)))) {
                    throw new IOException(result.tag() + " differs from the file");
                }
            }
            report(result, "the same as on disk");
        }
    }

    /** Publishes one job with an order for each agent, and returns their results in the order of {@link #AGENTS}. */
    private List<Event> gather(String id, IntFunction<Map<String, ?>> orderFor) throws IOException {
        Map<String, Object> job = new HashMap<>(Map.of("id", id));
        AGENTS.forEach(name -> job.put(name, orderFor.apply(AGENTS.indexOf(name))));
        Gather.Result result = Gather.from("job/" + id + "/ret/{name}", AGENTS)
                .run(bus, "job/" + id + "/run", Payload.of(job), TIMEOUT);
        if (!result.complete()) {
            throw new IOException("no result came from " + result.missing());
        }
        for (Event reply : result.replies().values()) {
            if (reply.data().containsKey("error")) {
                throw new IOException(reply.tag() + ": " + reply.data().getString("error"));
            }
        }
        return AGENTS.stream().map(result.replies()::get).toList();
    }

    private void report(Event result, String what) {
        say.accept("  " + result.tag() + ": a result of " + result.payload().size() + " bytes, " + what);
    }

    private static List<Path> largestFirst(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(path -> Files.isRegularFile(path) && Files.isReadable(path))
                    .sorted(Comparator.comparingLong(path -> -path.toFile().length()))
                    .toList();
        }
    }

    private static Process start(String name, String ownAddress, String masterAddress) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", System.getProperty("java.class.path")));
        // Optional: these flags only silence warnings, on Java 24 and later and on a host without a network.
        command.add("-Dio.netty.machineId=02:00:00:00:00:00");
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-Dmsgpack.universal-buffer=true"));
        command.addAll(List.of(Agent.class.getName(), name, ownAddress, masterAddress));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static void stop(List<Process> agents) throws IOException, InterruptedException {
        for (Process agent : agents) {
            agent.getOutputStream().close();
        }
        for (Process agent : agents) {
            if (!agent.waitFor(10, SECONDS)) {
                agent.destroyForcibly();
            }
        }
    }
}
