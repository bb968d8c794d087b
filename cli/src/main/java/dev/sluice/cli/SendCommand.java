package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Headers;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.io.InterruptibleInput;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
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

    @Option(names = "--header", paramLabel = "NAME=VALUE", description = "Give the event a header. Repeat it for more.")
    private Map<String, String> headers = new LinkedHashMap<>();

    SendCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if (lines != null && !headers.isEmpty()) {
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
        Headers.checked(headers);
        return sendOne(tag, DataArgument.read(json, console));
    }

    /** The receipt has the last word, since the hub may still answer during the close. It also keeps the log quiet. */
    private int sendOne(String tag, Payload payload) {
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
