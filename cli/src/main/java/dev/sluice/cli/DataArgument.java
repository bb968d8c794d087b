package dev.sluice.cli;

import dev.sluice.Payload;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.io.LineReader;
import dev.sluice.cli.json.JsonReader;
import java.io.IOException;

/** The argument that gives an event's data. */
final class DataArgument {
    static final String HELP = "The data, a JSON object; - reads it from stdin. The default is {}.";

    private DataArgument() {}

    static Payload read(String argument, Console console) throws IOException {
        return JsonReader.payload(argument.equals("-") ? LineReader.readAll(console.in()) : argument);
    }
}
