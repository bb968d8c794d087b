package dev.sluice.bench.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The other end of {@link Child}, for the main method of a child JVM. */
public final class Parent {
    static final String MARK = "@ ";
    static final String FAILED = "failed: ";

    private static final BlockingQueue<String> QUESTIONS = new LinkedBlockingQueue<>();

    private Parent() {}

    /** Does the work, reports its failure, and exits. It exits sooner if the parent dies, even by SIGKILL. */
    public static void serve(Daemon.Work work) {
        Daemon.start("parent", () -> {
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(QUESTIONS::add);
            System.exit(1);
        });
        try {
            work.run();
        } catch (Throwable e) {
            Throwable root = rootOf(e);
            new Exception("the child failed", root).printStackTrace();
            answer(FAILED + root.toString().replace('\n', ' '));
            System.exit(1);
        }
        System.exit(0);
    }

    /** Waits for the parent's next line. */
    public static String question() throws InterruptedException {
        return QUESTIONS.take();
    }

    /** Sends the parent a line. */
    public static void answer(String line) {
        System.out.println(MARK + line);
    }

    /** JMH hands over a benchmark's exception as a suppressed one. */
    private static Throwable rootOf(Throwable failure) {
        if (failure.getCause() != null) {
            return rootOf(failure.getCause());
        }
        boolean wrapper = failure.getClass().getName().startsWith("org.openjdk.jmh.");
        return wrapper && failure.getSuppressed().length > 0 ? rootOf(failure.getSuppressed()[0]) : failure;
    }
}
