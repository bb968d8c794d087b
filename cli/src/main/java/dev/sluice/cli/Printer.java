package dev.sluice.cli;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.json.JsonViews;
import dev.sluice.cli.json.JsonWriter;
import dev.sluice.syntax.Text;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;

/** Prints deliveries for {@code tail}, {@code gather} and {@code store}, as their {@code --pretty} flag says. */
final class Printer {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

    @Option(names = "--pretty", description = "Print for people: local time, tag, sender and indented data.")
    private boolean pretty;

    private @Nullable Boolean coloured;
    private boolean attempts;

    /** Adds the attempt's number to each event from now on. */
    void showAttempts() {
        attempts = true;
    }

    boolean isPretty() {
        return pretty;
    }

    void print(Delivery delivery, Console console) {
        Map<String, @Nullable Object> line = JsonViews.line(delivery);
        if (attempts && delivery instanceof Event event) {
            line.put("attempt", event.attempt());
        }
        if (!pretty) {
            JsonWriter.write(line, false, console::part);
            console.result("");
            return;
        }
        Instant when = delivery instanceof Event timed ? timed.time() : Instant.now();
        console.part(LocalTime.ofInstant(when, ZoneId.systemDefault()).format(CLOCK) + "  ");
        if (delivery instanceof Event event) {
            console.result(styled(Ansi.Style.bold, Text.escape(event.tag())) + "  from " + Human.sender(event.sender())
                    + (event.attempt() > 1 ? ", attempt " + event.attempt() : ""));
            event.headers().forEach((name, value) -> console.result(Text.escape(name + ": " + value)));
            Object data = line.get("data");
            if (data == null) {
                console.part(String.valueOf(line.get("error")));
            } else {
                JsonWriter.write(data, true, console::part);
            }
        } else {
            console.part(styled(Ansi.Style.fg_red, "GAP: " + Human.gap((Gap) delivery)));
        }
        console.result("\n");
    }

    private String styled(Ansi.Style style, String text) {
        if (coloured == null) {
            coloured = Ansi.AUTO.enabled();
        }
        return coloured ? style.on() + text + Ansi.Style.reset.on() : text;
    }
}
