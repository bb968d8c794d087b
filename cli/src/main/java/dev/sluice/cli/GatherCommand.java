package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Gather;
import dev.sluice.Payload;
import dev.sluice.cli.io.Console;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "gather",
        description = {
            "Publish a job and print each agent's reply.",
            "Replies and gaps are printed as tail prints them. If an agent is missing, it says who and exits 3."
        },
        footer = {
            "  sluice gather unix:/tmp/bus job/42/run '{\"cmd\": \"uptime\"}' \\",
            "    --replies 'job/42/ret/{name}' --agents web1,web2 --timeout 10s",
            "  sluice gather unix:/tmp/bus ping --replies 'pong/{name}' --count 3"
        })
final class GatherCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Parameters(index = "1", paramLabel = "TAG", description = "The job's tag.")
    private String tag = "";

    @Parameters(index = "2", arity = "0..1", paramLabel = "JSON", description = DataArgument.HELP)
    private String json = "{}";

    @Option(
            names = "--replies",
            required = true,
            paramLabel = "TAG",
            description = "The replies' tag, with {name} in the agent's place.")
    private String replies = "";

    @Option(names = "--agents", split = ",", paramLabel = "NAME", description = "Wait for these agents.")
    private List<String> agents = new ArrayList<>();

    @Option(names = "--count", paramLabel = "N", description = "Or wait for the first N, whoever they are.")
    private @Nullable Integer count;

    @Option(
            names = "--present",
            arity = "0..1",
            fallbackValue = "*",
            paramLabel = "NAMES",
            description = "Or wait for the clients that are present, or for those whose names match this glob.")
    private @Nullable String present;

    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait. The default is 5s.")
    private Duration timeout = Duration.ofSeconds(5);

    @Mixin
    private Printer printer = new Printer();

    GatherCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        Gather gather = gather();
        Payload job = DataArgument.read(json, console);
        try (Bus bus = Bus.connect(address)) {
            return report(gather.stream(bus, tag, job, timeout, (agent, reply) -> {
                printer.print(reply, console);
                console.flush();
            }));
        }
    }

    private Gather gather() {
        if ((agents.isEmpty() ? 0 : 1) + (count == null ? 0 : 1) + (present == null ? 0 : 1) != 1) {
            throw new IllegalArgumentException(
                    "give either --agents or --count or --present; see 'sluice gather --help'");
        }
        if (present != null) {
            return Gather.present(replies, present);
        }
        return count == null ? Gather.from(replies, agents) : Gather.first(replies, count);
    }

    private int report(Gather.Result result) {
        for (Gap gap : result.gaps()) {
            printer.print(gap, console);
        }
        console.flush();
        int wanted = count == null ? result.answered().size() + result.missing().size() : count;
        warnings(result, wanted, timeout).forEach(console::warn);
        return result.complete() ? Exit.OK : Exit.INCOMPLETE;
    }

    static List<String> warnings(Gather.Result result, int wanted, Duration timeout) {
        List<String> lines = new ArrayList<>();
        if (result.forged() > 0) {
            lines.add("ignored " + Human.count(result.forged(), "event") + " sent in another agent's name");
        }
        if (!result.complete()) {
            lines.add(result.answered().size() + " of " + Human.count(wanted, "agent") + " answered within "
                    + Human.duration(timeout)
                    + (result.missing().isEmpty() ? "" : "; missing: " + String.join(", ", result.missing())));
            if (result.lostEvents()) {
                lines.add("events were lost meanwhile, so more may have answered");
            }
        }
        return lines;
    }
}
