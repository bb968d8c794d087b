package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Membership;
import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete-group",
        description = "Delete a group with its position, and end its members.",
        footer = "  sluice delete-group unix:/tmp/bus workers")
final class DeleteGroupCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The group.")
    private String name = "";

    DeleteGroupCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        String group = Membership.of(name).group();
        try (Bus bus = Bus.connect(address)) {
            if (bus.deleteGroup(group)) {
                console.note("deleted the group " + Text.quote(group));
                return Exit.OK;
            }
        }
        console.warn("there is no group " + Text.quote(Secrets.redact(group)) + "; 'sluice status' lists the groups");
        return Exit.FAILED;
    }
}
