package dev.sluice.cli;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.cli.io.Console;
import dev.sluice.syntax.Address;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bridge",
        description = {
            "Forward events from one hub to another, until a signal comes.",
            "It waits for hubs that are away, and goes on where the last bridge of its name stopped."
        },
        footer = {
            "  sluice bridge unix:/run/acme/bus tls://master:4506 'job/*/ret/*' --name web1",
            "  sluice bridge unix:/tmp/bus unix:/tmp/all '*' --name web1 --prefix web1/",
            "  sluice bridge salt:/var/run/salt/master unix:/run/record '*' --name salt"
        })
final class BridgeCommand implements Callable<Integer> {
    private static final Options PATIENT = Options.defaults().with("lazy", "true");

    private final Console console;

    @Parameters(index = "0", paramLabel = "FROM", description = "The source's address.")
    private String from = "";

    @Parameters(index = "1", paramLabel = "TO", description = "The target's address.")
    private String to = "";

    @Parameters(index = "2..*", arity = "1..*", paramLabel = "PATTERN", description = "Globs over the source's tags.")
    private String[] patterns = {};

    @Option(
            names = "--name",
            required = true,
            paramLabel = "NAME",
            description = "The name under which the target keeps this bridge's place in the source.")
    private String name = "";

    @Option(names = "--prefix", paramLabel = "TEXT", description = "Put this before each tag, as in agent/web1/.")
    private String prefix = "";

    BridgeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        BridgeOptions options = BridgeOptions.of(name, patterns).withPrefix(prefix);
        Address shown = Address.parse(from, Map.of());
        Bridge bridge;
        try (Bus target = Bus.connect(to, PATIENT);
                Bus source = Bus.connect(from, PATIENT)) {
            bridge = source.bridgeTo(target, options);
            if (await(bridge.whenLive())) {
                console.note("listening on " + shown);
                await(bridge.whenEnded());
            }
        }
        console.note("forwarded " + Human.count(bridge.forwarded(), "event") + ", and lost " + bridge.lost());
        return Exit.OK;
    }

    /** False means that a signal came first. */
    private static boolean await(CompletableFuture<Void> future) {
        try {
            future.get();
            return true;
        } catch (InterruptedException signal) {
            return false;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }
}
