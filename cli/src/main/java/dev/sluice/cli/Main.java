package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.io.Console;
import dev.sluice.cli.io.InterruptibleInput;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Locale;

/** Ties the command to its process: streams, signals and exit code. */
public final class Main {
    private static final int FIRST_JAVA_THAT_WARNS_OF_UNSAFE = 24;

    private Main() {}

    /** Runs one command and exits. */
    public static void main(String[] args) {
        tuneLibraries();
        System.exit(run(args));
    }

    /** Sets what the libraries read once, so it must come before their first use. */
    static void tuneLibraries() {
        if (Runtime.version().feature() >= FIRST_JAVA_THAT_WARNS_OF_UNSAFE) {
            System.setProperty("msgpack.universal-buffer", "true");
        }
        // Netty would search the network interfaces for an id that Sluice never uses, and warn if there are none.
        System.getProperties().putIfAbsent("io.netty.machineId", "02:00:00:00:00:00");
        // Each of these spares a short command the setting up of something that it never uses.
        System.getProperties().putIfAbsent("io.netty.allocator.type", "pooled");
        System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java[.](sql|time)[.].*");
        Locale.setDefault(Locale.Category.FORMAT, Locale.US);
    }

    /** Runs one command on the process's streams, and returns its exit code. */
    static int run(String... args) {
        var hangups = new Hangups();
        if (args.length > 0 && args[0].equals("hub")) {
            hangups.install();
        }
        var err = new FileOutputStream(FileDescriptor.err);
        System.setErr(new PrintStream(err, true, UTF_8));
        var console = new Console(
                new InterruptibleInput(new FileInputStream(FileDescriptor.in)),
                new FileOutputStream(FileDescriptor.out),
                err,
                Boolean.getBoolean("sluice.terminal"));
        Shutdown shutdown = Shutdown.install(console);
        int code = Exit.FAILED;
        try {
            code = Sluice.run(console, new Host(hangups, System.getenv()), args);
        } finally {
            shutdown.finished(code);
        }
        return code;
    }
}
