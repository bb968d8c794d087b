package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.cli.io.Console;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** One run of the command, on a thread of this JVM or as a child process. */
final class Run implements AutoCloseable {
    static final long DEADLINE_SECONDS = 90;
    private static final ObjectMapper JSON = new ObjectMapper();

    final Capture out = new Capture();
    final Capture err = new Capture();
    private final Hangups hangups = new Hangups();
    private Map<String, String> environment = Map.of();
    private FutureTask<Integer> exit;
    private Runnable stop;
    private Process process;

    private Run() {}

    static Run start(String... args) {
        return withInput("", args);
    }

    static Run withInput(String stdin, String... args) {
        return withInput(new ByteArrayInputStream(stdin.getBytes(UTF_8)), false, args);
    }

    static Run withInput(InputStream stdin, boolean terminal, String... args) {
        var run = new Run();
        return run.inProcess(new Console(stdin, run.out, run.err, terminal), args);
    }

    static Run withOutput(OutputStream stdout, String... args) {
        var run = new Run();
        return run.inProcess(new Console(InputStream.nullInputStream(), stdout, run.err, false), args);
    }

    static Run withEnvironment(Map<String, String> environment, String... args) {
        var run = new Run();
        run.environment = environment;
        return run.inProcess(new Console(InputStream.nullInputStream(), run.out, run.err, false), args);
    }

    /** The command line that runs the command in a JVM of its own, on the test's class path. */
    static List<String> command(String... args) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(args));
        return command;
    }

    static Run child(ProcessBuilder builder) throws IOException {
        var run = new Run();
        Process process = builder.start();
        run.process = process;
        run.stop = () -> process.toHandle().destroy();
        var copying = new FutureTask<>(() -> process.getInputStream().transferTo(run.out));
        new Thread(copying).start();
        run.follow(() -> {
            process.getErrorStream().transferTo(run.err);
            copying.get();
            return process.waitFor();
        });
        return run;
    }

    static List<JsonNode> parse(List<String> lines) throws IOException {
        List<JsonNode> nodes = new ArrayList<>();
        for (String line : lines) {
            nodes.add(JSON.readTree(line));
        }
        return nodes;
    }

    Run listening() throws InterruptedException {
        err.await("listening on ");
        return this;
    }

    /** Sends SIGTERM, or the interrupt that it becomes. */
    Run signal() {
        stop.run();
        return this;
    }

    /** Sends SIGHUP, or the call that it becomes. */
    Run hangUp() throws Exception {
        if (process == null) {
            hangups.raise();
        } else {
            child(new ProcessBuilder("sh", "-c", "kill -HUP " + process.pid())).exits(0);
        }
        return this;
    }

    Run exits(int code) throws Exception {
        assertThat(exit.get(DEADLINE_SECONDS, SECONDS))
                .as("exit code, with stderr: %s", err.text())
                .isEqualTo(code);
        assertThat(err.text()).doesNotContain("internal error", "Exception in thread");
        return this;
    }

    void type(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    List<JsonNode> json() throws IOException {
        return parse(out.lines());
    }

    List<String> tags() throws IOException {
        return json().stream().map(line -> line.path("tag").asText()).toList();
    }

    @Override
    public void close() {
        if (process == null) {
            stop.run();
        } else {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private Run inProcess(Console console, String... args) {
        stop = follow(() -> Sluice.run(console, new Host(hangups, environment), args))::interrupt;
        return this;
    }

    private Thread follow(Callable<Integer> command) {
        exit = new FutureTask<>(() -> {
            try (out;
                    err) {
                return command.call();
            }
        });
        var thread = new Thread(exit, "command");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
