package dev.sluice.cli;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.json.JsonViews;
import dev.sluice.cli.json.JsonWriter;
import dev.sluice.core.inspect.StoreCheck;
import dev.sluice.syntax.Glob;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "store",
        description = {
            "Check a stopped hub's store. Exit 3 if it is damaged.",
            "It reads every event and changes nothing. For a running hub, check a copy of the directory."
        },
        footer = {
            "  sluice store /var/lib/acme/bus",
            "  sluice store /var/lib/acme/bus --events > events.jsonl",
            "  sluice store /var/lib/acme/bus 'job/*/ret/*' --since 2h --pretty"
        })
final class StoreCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "DIR", description = "The directory that the hub had as store=DIR.")
    private String directory = "";

    @Parameters(
            index = "1..*",
            paramLabel = "PATTERN",
            description = "Print only the events that match one of these globs.")
    private String @Nullable [] patterns;

    @Option(
            names = "--events",
            description =
                    "Print the events as tail does, and the report on stderr. A PATTERN, --since or --pretty implies it.")
    private boolean events;

    @Option(names = "--since", paramLabel = "TIME", converter = StartTime.class, description = StartTime.DESCRIPTION)
    private @Nullable Instant since;

    @Mixin
    private Printer printer = new Printer();

    @Option(names = "--json", description = "Print the report as one JSON object.")
    private boolean json;

    StoreCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (directory.isEmpty()) {
            throw new IllegalArgumentException("DIR is empty; name the directory that the hub had as store=DIR");
        }
        boolean printing = events || patterns != null || since != null || printer.isPretty();
        StoreCheck.Report report = StoreCheck.run(Path.of(directory), printing ? new Printing() : new Progress());
        console.endProgress("checked " + Human.bytes(report.bytes()));
        console.flush();
        List<String> lines = json ? List.of(JsonWriter.compact(JsonViews.fields(report))) : StoreText.lines(report);
        lines.forEach(printing ? console::note : console::result);
        return report.damage().isEmpty() ? Exit.OK : Exit.INCOMPLETE;
    }

    /** A check that a signal has stopped must not end in a verdict. */
    private static void stopIfSignalled() {
        if (Thread.interrupted()) {
            throw new SluiceException(SluiceException.Reason.INTERRUPTED, "the check was stopped");
        }
    }

    private final class Progress implements StoreCheck.Listener {
        @Override
        public void onProgress(long bytesRead, long bytesInAll) {
            stopIfSignalled();
            console.progress("checked " + Human.bytes(bytesRead) + " of " + Human.bytes(bytesInAll));
        }
    }

    /** It shows no progress, which would break into the events on a terminal. */
    private final class Printing implements StoreCheck.Listener {
        private final List<Glob> globs = (patterns == null ? SubscribeOptions.of("*") : SubscribeOptions.of(patterns))
                .patterns().stream().map(Glob::compile).toList();

        private final Instant start = since == null ? Instant.MIN : since.truncatedTo(ChronoUnit.MILLIS);

        /** Every gap is printed, since nobody knows the tags and times of what it lost. */
        @Override
        public boolean onDelivery(Delivery delivery) {
            stopIfSignalled();
            if (!(delivery instanceof Event event) || isWanted(event)) {
                printer.print(delivery, console);
            }
            return true;
        }

        private boolean isWanted(Event event) {
            return !event.time().isBefore(start) && globs.stream().anyMatch(glob -> glob.matches(event.tag()));
        }
    }
}
