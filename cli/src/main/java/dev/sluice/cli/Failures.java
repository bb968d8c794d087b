package dev.sluice.cli;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.io.OutputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Turns what a command throws into a message and an exit code. Only a bug gets a stack trace. */
final class Failures {
    private final Console console;
    private boolean outputBroken;

    Failures(Console console) {
        this.console = console;
    }

    static boolean is(Reason reason, @Nullable Throwable failure) {
        return failure instanceof SluiceException e && e.reason() == reason;
    }

    static int exitCode(Throwable failure) {
        if (failure instanceof InterruptedException
                || failure instanceof ClosedByInterruptException
                || is(Reason.INTERRUPTED, failure)) {
            return Exit.SIGNALLED;
        }
        boolean badInput = failure instanceof IllegalArgumentException || is(Reason.MALFORMED, failure);
        return badInput ? Exit.USAGE : Exit.FAILED;
    }

    static String describe(Throwable failure) {
        if (exitCode(failure) == Exit.SIGNALLED) {
            return "stopped by a signal";
        }
        return failure instanceof OutOfMemoryError
                ? "out of memory (" + failure.getMessage() + "); raise the heap with SLUICE_JAVA_OPTS=-Xmx2g"
                : String.valueOf(failure.getMessage());
    }

    int of(Throwable failure) {
        if (failure instanceof OutputException output) {
            outputBroken = true;
            if (output.isBrokenPipe()) {
                return Exit.READER_LEFT;
            }
        }
        if (isExpected(failure)) {
            console.warn(describe(failure));
            for (Throwable onClosing : failure.getSuppressed()) {
                if (exitCode(onClosing) != Exit.SIGNALLED) {
                    console.warn(describe(onClosing));
                }
            }
        } else {
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            console.warn("internal error; please report it with this trace");
            trace.toString().replace("\t", "    ").lines().forEach(console::note);
        }
        return exitCode(failure);
    }

    int ofUsage(ParameterException mistake, String[] arguments) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        var names = new ArrayList<>(command.root().subcommands().keySet());
        names.addAll(command.optionsMap().keySet());
        String message = String.valueOf(mistake.getMessage()).replaceFirst("^Error: ", "");
        console.warn(Arguments.redactAll(message, arguments, names));
        if (!command.subcommands().isEmpty()) {
            console.note("The commands are "
                    + String.join(", ", command.subcommands().keySet()) + ".");
        }
        console.note("See '" + command.qualifiedName() + " --help'.");
        return Exit.USAGE;
    }

    /** Whether a failure of stdout has been dealt with, so that nothing more should be written there. */
    boolean isOutputBroken() {
        return outputBroken;
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof SluiceException
                || failure instanceof IllegalArgumentException
                || failure instanceof IOException
                || failure instanceof OutputException
                || failure instanceof InterruptedException
                || failure instanceof OutOfMemoryError;
    }
}
