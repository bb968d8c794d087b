package dev.sluice.cli.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The demo's child processes, by name. Each ends when its stdin closes, and so cannot outlive the demo. */
final class Processes {
    private static final int LOG_LINES_SHOWN = 10;

    private final Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
    private final Map<String, Process> running = new LinkedHashMap<>();
    private final Path log;

    Processes(Path log) {
        this.log = log;
    }

    void start(String name, Class<?> main, String... arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", System.getProperty("java.class.path")));
        // Optional: these flags make a JVM start sooner, and silence warnings.
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dio.netty.machineId=02:00:00:00:00:00"));
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-Dmsgpack.universal-buffer=true"));
        command.add(main.getName());
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        commands.put(name, builder);
        running.put(name, builder.start());
    }

    /** Kills one as {@code kill -9} does, and starts it again. */
    void killAndRestart(String name) throws IOException, InterruptedException {
        Objects.requireNonNull(running.get(name)).destroyForcibly().waitFor();
        running.put(name, Objects.requireNonNull(commands.get(name)).start());
    }

    /** Throws if one has ended by itself. */
    void requireAlive() throws IOException {
        for (Map.Entry<String, Process> child : running.entrySet()) {
            if (!child.getValue().isAlive()) {
                throw failure(child.getKey() + " has exited");
            }
        }
    }

    /** A failure of the demo, with what the processes logged last. */
    IOException failure(String what) throws IOException {
        List<String> lines = Files.readAllLines(log);
        return new IOException(what + "; the processes last logged: "
                + String.join(" | ", lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size())));
    }

    /** Ends them, the last started first, so that no client waits for a hub that has gone. */
    void stop() throws IOException, InterruptedException {
        List<Process> children = new ArrayList<>(running.values());
        Collections.reverse(children);
        try {
            for (Process child : children) {
                child.getOutputStream().close();
                child.waitFor(10, SECONDS);
            }
        } finally {
            children.forEach(child -> child.destroyForcibly().onExit().join());
        }
    }
}
