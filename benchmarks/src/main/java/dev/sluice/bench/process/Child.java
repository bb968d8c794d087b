package dev.sluice.bench.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A child process. It and its descendants end when its owner is closed or this JVM exits. One thread asks. */
public final class Child {
    /** How long a child may take over anything that should be quick. It only guards against a hang. */
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int GRACE_SECONDS = 5;

    private final String name;
    private final Process process;
    /** An empty element marks the end of the output. */
    private final BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();

    private volatile String lastLine = "";

    /** Lines that start with the mark are answers, and the others go to stderr under the child's name. */
    Child(Resources owner, String name, List<String> command, String mark) throws IOException {
        this.name = name;
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        owner.onCloseOrExit(this::end);
        Daemon.start("output-of-" + name, () -> readOutput(mark));
    }

    /** Starts a program that is not ours, every line of whose output is an answer. */
    public static Child program(Resources owner, String name, List<String> command) throws IOException {
        return new Child(owner, name, command, "");
    }

    /** Sends a line, and waits for the answer as {@link #answer} does. */
    public String ask(String question, Duration deadline) throws IOException, InterruptedException {
        try {
            process.getOutputStream().write((question + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new IOException(name + " has exited; its last line was: " + lastLine, e);
        }
        return answer(deadline);
    }

    /**
     * The next answer.
     *
     * @throws IOException if the child reports a failure, exits or stays silent until the deadline
     */
    public String answer(Duration deadline) throws IOException, InterruptedException {
        Optional<String> answer = answers.poll(deadline.toNanos(), TimeUnit.NANOSECONDS);
        if (answer == null) {
            throw new IOException(name + " hangs: no answer within " + deadline.toMillis() + " ms");
        }
        if (answer.isEmpty()) {
            answers.add(answer);
            throw new IOException(name + " has exited; its last line was: " + lastLine);
        }
        if (answer.get().startsWith(Parent.FAILED)) {
            throw new IOException(name + " " + answer.get());
        }
        return answer.get();
    }

    /** Skips answers up to the first that contains the text, and returns what follows the text there. */
    public String after(String text) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            String line = answer(Duration.ofNanos(deadline - System.nanoTime()));
            if (line.contains(text)) {
                return line.substring(line.indexOf(text) + text.length());
            }
        }
    }

    /** Waits for the process to exit, and throws unless its status is zero. */
    public void awaitSuccess() throws IOException, InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            throw new IOException(name + " did not succeed; its last line was: " + lastLine);
        }
    }

    /** Ends the process with SIGKILL, and waits until it is gone. */
    public void kill() throws InterruptedException {
        process.toHandle().destroyForcibly();
        process.waitFor();
    }

    /** Freezes the process with SIGSTOP, until the result is closed. */
    public AutoCloseable freeze() throws IOException, InterruptedException {
        signal("STOP");
        return () -> signal("CONT");
    }

    private void signal(String signal) throws IOException, InterruptedException {
        String command = "kill -" + signal + " " + process.pid();
        if (!process.isAlive()
                || new ProcessBuilder("sh", "-c", command).start().waitFor() != 0) {
            throw new IOException("could not send SIG" + signal + " to " + name);
        }
    }

    private void readOutput(String mark) throws IOException {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                lastLine = line;
                if (line.startsWith(mark)) {
                    answers.add(Optional.of(line.substring(mark.length())));
                } else {
                    System.err.println("[" + name + "] " + line);
                }
            }
        } finally {
            answers.add(Optional.empty());
        }
    }

    /** SIGTERM comes first, so that the child ends its own children and a profiler can write its file. */
    private void end() throws InterruptedException {
        List<ProcessHandle> descendants = process.descendants().toList();
        try {
            process.toHandle().destroy();
            process.waitFor(GRACE_SECONDS, TimeUnit.SECONDS);
        } finally {
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
        process.waitFor(GRACE_SECONDS, TimeUnit.SECONDS);
    }
}
