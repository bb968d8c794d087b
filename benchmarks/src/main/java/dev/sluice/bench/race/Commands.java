package dev.sluice.bench.race;

import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Runs a picocli command so that a wrong argument gets its message and no stack trace. */
public final class Commands {
    private Commands() {}

    /** Returns the exit status: 2 for a wrong argument. */
    public static int execute(Callable<Integer> command, String... arguments) {
        return new CommandLine(command)
                .setUsageHelpWidth(110)
                .setExecutionExceptionHandler((failure, line, parsed) -> {
                    if (!(failure instanceof IllegalArgumentException)) {
                        throw failure;
                    }
                    line.getErr().println(line.getCommandName() + ": " + failure.getMessage());
                    return CommandLine.ExitCode.USAGE;
                })
                .execute(arguments);
    }
}
