package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Headers;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.io.InterruptibleInput;
import dev.sluice.syntax.Text;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        customSynopsis = {
            "sluice send ADDRESS TAG [JSON|-] [--header NAME=VALUE]...",
            "       sluice send ADDRESS --lines FILE|- [--keep-going]"
        },
        description = {"Publish an event, or a file of them.", "It exits 0 only when the hub has them all."},
        footer = {
            "  sluice send unix:/tmp/bus job/42/run '{\"id\": 42}'",
            "  sluice send unix:/tmp/bus job/42/ret - < result.json",
            "  sluice send unix:/tmp/bus --lines events.jsonl",
            "  sluice tail unix:/tmp/a | sluice send unix:/tmp/b --lines -"
        })
final class SendCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TAG", description = "The event's tag.")
    private @Nullable String tag;

    @Parameters(index = "2", arity = "0..1", paramLabel = "JSON", description = DataArgument.HELP)
    private String json = "{}";

    @Option(
            names = "--lines",
            paramLabel = "FILE",
            description = "Send each {\"tag\": ..., \"data\": ...} line of a file, or of stdin for -.")
    private @Nullable File lines;

    @Option(
            names = "--keep-going",
            description = "Report a line that is too large or bad, go on with the next, and exit 1 at the end.")
    private boolean keepGoing;

    /** This is no map, since picocli would then give quotes a meaning and drop a repeated name in silence. */
    @Option(names = "--header", paramLabel = "NAME=VALUE", description = "Give the event a header. Repeat it for more.")
    private List<String> headerArguments = new ArrayList<>();

    SendCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if (lines != null && !headerArguments.isEmpty()) {
            throw new IllegalArgumentException(
                    "--header is for one event; with --lines, give each line its \"headers\"");
        }
        if (lines != null && tag == null) {
            return sendLines(lines);
        }
        if (lines != null || tag == null) {
            throw new IllegalArgumentException("give either a TAG or --lines FILE; see 'sluice send --help'");
        }
        if (keepGoing) {
            throw new IllegalArgumentException("--keep-going needs --lines; see 'sluice send --help'");
        }
        Map<String, String> headers = readHeaders();
        return sendOne(tag, DataArgument.read(json, console), headers);
    }

    private Map<String, String> readHeaders() {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String argument : headerArguments) {
            String[] pair = argument.split("=", 2);
            if (pair.length < 2) {
                throw new IllegalArgumentException("a --header has no equals sign; write it as NAME=VALUE");
            }
            if (headers.put(pair[0], pair[1]) != null) {
                throw new IllegalArgumentException(
                        "the header " + Text.quote(pair[0]) + " is given twice; give it one value");
            }
        }
        return Headers.checked(headers);
    }

    /** The receipt has the last word, since the hub may still answer during the close. It also keeps the log quiet. */
    private int sendOne(String tag, Payload payload, Map<String, String> headers) {
        var receipts = new Receipts(failure -> false);
        SluiceException stop = null;
        try (Bus bus = Bus.connect(address)) {
            receipts.add(1, bus.publishWithReceipt(tag, payload, headers));
            try {
                bus.flush();
            } catch (SluiceException e) {
                stop = e;
            }
        }
        receipts.awaitAll();
        Receipts.Failure failure = receipts.firstFailure();
        if (failure == null) {
            return Exit.OK;
        }
        if (stop != null && Failures.exitCode(stop) == Exit.SIGNALLED) {
            console.warn(Failures.describe(stop) + "; " + failure.describe(stop));
            return Exit.SIGNALLED;
        }
        console.warn(failure.describe(stop));
        return Exit.FAILED;
    }

    private int sendLines(File file) throws IOException {
        if (file.getPath().equals("-")) {
            return new LineSender(console, 0, keepGoing).send(console.in(), address);
        }
        try (InputStream in = new InterruptibleInput(new FileInputStream(file))) {
            return new LineSender(console, file.length(), keepGoing).send(in, address);
        } catch (FileNotFoundException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }
}
