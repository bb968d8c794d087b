package dev.sluice.cli;

import dev.sluice.cli.io.Console;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a completion script for bash.",
        footer = {
            "  eval \"$(sluice completion)\"",
            "  sluice completion > ~/.local/share/bash-completion/completions/sluice"
        })
final class CompletionCommand implements Runnable {
    private final Console console;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    CompletionCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        console.result(AutoComplete.bash("sluice", spec.root().commandLine()));
    }
}
