package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Options;
import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;

/** A child process that a test talks to in lines. It is killed after the test. One thread at a time uses it. */
public final class Child implements AutoCloseable {
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    private final Path errors;
    private final Process process;
    private final Future<?> reading;

    private Child(Rig rig, List<String> command) throws IOException {
        errors = rig.directory().resolve("stderr");
        process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
        reading = rig.call(() -> {
            try (BufferedReader output = process.inputReader(UTF_8)) {
                output.lines().forEach(lines::add);
            }
            return true;
        });
    }

    /** Starts any command. */
    public static Child start(Rig rig, List<String> command) {
        try {
            return rig.closeLater(new Child(rig, command));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a JVM on the test's class path. */
    public static Child start(Rig rig, Class<?> main, String... arguments) {
        return start(rig, java(List.of(), main, arguments));
    }

    /** Starts a hub in a JVM of its own, and waits until it listens. */
    static Child hub(Rig rig, String... settings) {
        Child hub = start(rig, HubProgram.class, hubAddress(rig, settings));
        hub.expect(HubProgram.BOUND);
        return hub;
    }

    /** The command for a JVM on the test's class path. Its flags come last, so they can replace that class path. */
    public static List<String> java(List<String> flags, Class<?> main, String... arguments) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(flags);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        return command;
    }

    /** The test's address with all of a hub's settings in it. */
    static String hubAddress(Rig rig, String... settings) {
        return rig.address() + query(rig.hubOptions(settings));
    }

    /** The test's address with all of a client's settings in it. */
    static String clientAddress(Rig rig, String... settings) {
        return rig.address() + query(rig.clientOptions(settings));
    }

    /** The process id. */
    public long pid() {
        return process.pid();
    }

    /** Waits for the next line of its output. */
    public String line() {
        try {
            Await.until("the child prints a line", () -> !lines.isEmpty() || reading.isDone());
            assertThat(lines).as("the output of a child that has ended").isNotEmpty();
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "; its stderr:\n" + errors(), e);
        }
        return lines.remove();
    }

    /** Checks the next line of its output. */
    public void expect(String line) {
        assertThat(line()).as(this::errors).isEqualTo(line);
    }

    /** Writes a line to its input. */
    public void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Sends a signal, such as {@code STOP}. */
    void signal(String name) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
        assertThat(Await.result(kill.onExit()).exitValue()).isZero();
    }

    /** Waits until it exits with this status, and returns the lines not yet taken. */
    public List<String> awaitExit(int status) {
        assertThat(Await.result(process.onExit()).exitValue()).as(this::errors).isEqualTo(status);
        Await.result(reading);
        return List.copyOf(lines);
    }

    /** Kills it as {@code kill -9} does, and waits until it is gone. */
    @Override
    public void close() {
        Await.result(process.destroyForcibly().onExit());
    }

    /** What it has written to stderr so far. */
    String errors() {
        try {
            return new String(Files.readAllBytes(errors), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String query(Options options) {
        return options.settings().entrySet().stream()
                .map(setting -> setting.getKey() + "="
                        + URLEncoder.encode(setting.getValue(), UTF_8).replace("+", "%20"))
                .collect(joining("&", "?", ""));
    }
}
