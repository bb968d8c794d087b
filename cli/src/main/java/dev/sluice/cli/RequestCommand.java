package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.cli.io.Console;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "request",
        description = {
            "Send a request to one server, and print its reply as tail prints an event.",
            "With no server, or if the server fails, it exits 1 at once. At the timeout it exits 3."
        },
        footer = "  sluice request unix:/tmp/bus disk/web1/free '{\"path\": \"/var\"}' --timeout 5s")
final class RequestCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Parameters(index = "1", paramLabel = "TAG", description = "The request's tag.")
    private String tag = "";

    @Parameters(index = "2", arity = "0..1", paramLabel = "JSON", description = DataArgument.HELP)
    private String json = "{}";

    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait. The default is 5s.")
    private Duration timeout = Duration.ofSeconds(5);

    @Mixin
    private Printer printer = new Printer();

    RequestCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        Payload payload = DataArgument.read(json, console);
        try (Bus bus = Bus.connect(address)) {
            try {
                printer.print(bus.request(tag, payload, timeout), console);
                return Exit.OK;
            } catch (SluiceException e) {
                if (e.reason() != Reason.TIMEOUT) {
                    throw e;
                }
                console.warn(Failures.describe(e));
                return Exit.INCOMPLETE;
            }
        }
    }
}
