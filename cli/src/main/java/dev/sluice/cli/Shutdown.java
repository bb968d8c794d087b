package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.cli.io.Console;
import java.util.concurrent.CountDownLatch;

/** Turns a signal that ends the JVM into an interrupt of the command, and keeps the JVM until it has finished. */
final class Shutdown {
    private static final long CHECK_MILLIS = 100;
    private static final int CHECKS_UNTIL_STUCK = 20;

    private final Thread command = Thread.currentThread();
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Console console;
    private volatile int code;

    private Shutdown(Console console) {
        this.console = console;
    }

    static Shutdown install(Console console) {
        var shutdown = new Shutdown(console);
        Runtime.getRuntime().addShutdownHook(new Thread(shutdown::onExit, "sluice-shutdown"));
        return shutdown;
    }

    void finished(int exitCode) {
        code = exitCode;
        finished.countDown();
    }

    /** The bus's own waits have deadlines. Only a write to a full pipe has none. */
    private void onExit() {
        if (finished.getCount() == 0) {
            return;
        }
        command.interrupt();
        try {
            for (int writing = 0; !finished.await(CHECK_MILLIS, MILLISECONDS); ) {
                writing = console.isWriting() ? writing + 1 : 0;
                if (writing == CHECKS_UNTIL_STUCK) {
                    var warning =
                            new Thread(() -> console.warn("stdout is not being read, so the output is cut short"));
                    warning.start();
                    warning.join(CHECK_MILLIS * 5); // Stderr may be the same pipe.
                    return;
                }
            }
        } catch (InterruptedException e) {
            return;
        }
        if (code != Exit.SIGNALLED) {
            Runtime.getRuntime().halt(code);
        }
    }
}
