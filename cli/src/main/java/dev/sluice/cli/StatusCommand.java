package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.json.JsonViews;
import dev.sluice.cli.json.JsonWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show a hub's traffic, log, store, groups, clients and subscriptions.",
        footer = {
            "  sluice status unix:/tmp/bus",
            "  sluice status unix:/tmp/bus --json | jq .traffic",
            "  sluice status unix:/tmp/bus --check --max-lag 30s",
            "  sluice status unix:/tmp/bus --alive"
        })
final class StatusCommand implements Callable<Integer> {
    private static final Duration DEFAULT_MAX_LAG = Duration.ofSeconds(30);

    private final Console console;

    @Parameters(paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Option(names = "--json", description = "Print one JSON object, with the names of Java's Status.")
    private boolean json;

    @Option(
            names = "--check",
            description = "Print a verdict. Exit 1 if the hub is silent, 3 if a subscription lags or the disk is full.")
    private boolean check;

    @Option(
            names = "--max-lag",
            paramLabel = "TIME",
            description = "How long an event may wait for a subscription. The default is 30s. Implies --check.")
    private @Nullable Duration maxLag;

    @Option(names = "--alive", description = "Exit 0 if the hub answers and 1 if not, however its clients fare.")
    private boolean alive;

    StatusCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (alive) {
            return probe();
        }
        Status status;
        try (Bus bus = Bus.connect(address)) {
            status = bus.status();
        }
        boolean checking = check || maxLag != null;
        if (json) {
            Map<String, @Nullable Object> fields = JsonViews.fields(status);
            if (status.store().isEmpty()) {
                fields.remove("store");
            }
            console.result(JsonWriter.compact(fields));
        } else if (!checking) {
            StatusText.lines(status).forEach(console::result);
        }
        return checking ? check(status, maxLag == null ? DEFAULT_MAX_LAG : maxLag) : Exit.OK;
    }

    private int probe() {
        if (json || check || maxLag != null) {
            throw new IllegalArgumentException("--alive goes with no other flag; see 'sluice status --help'");
        }
        try (Bus bus = Bus.connect(address)) {
            try {
                bus.status();
            } catch (SluiceException e) {
                // A refusal is an answer too, so no change of the rules can get a healthy hub restarted.
                if (e.reason() != SluiceException.Reason.DENIED) {
                    throw e;
                }
            }
        }
        console.result("ok: the hub answers");
        return Exit.OK;
    }

    private int check(Status status, Duration limit) {
        List<String> problems = new ArrayList<>(StatusText.lagging(status, limit));
        if (status.store().filter(Status.Store::full).isPresent()) {
            problems.add("full: the store's disk has no room, so the hub refuses events");
        }
        if (json) {
            problems.forEach(console::warn);
        } else if (problems.isEmpty()) {
            console.result("ok: no subscription lags by more than " + Human.duration(limit));
        } else {
            problems.forEach(console::result);
        }
        return problems.isEmpty() ? Exit.OK : Exit.INCOMPLETE;
    }
}
