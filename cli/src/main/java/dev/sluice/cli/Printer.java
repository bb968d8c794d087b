package dev.sluice.cli;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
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

/** Spells deliveries for {@code tail} and {@code gather}, as their {@code --pretty} flag says. */
final class Printer {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

    @Option(names = "--pretty", description = "Print for people: local time, tag, sender and indented data.")
    private boolean pretty;

    private @Nullable Boolean coloured;

    String format(Delivery delivery) {
        Map<String, @Nullable Object> line = JsonViews.line(delivery);
        if (!pretty) {
            return JsonWriter.compact(line);
        }
        Instant when = delivery instanceof Event timed ? timed.time() : Instant.now();
        String time = LocalTime.ofInstant(when, ZoneId.systemDefault()).format(CLOCK) + "  ";
        if (!(delivery instanceof Event event)) {
            return time + styled(Ansi.Style.fg_red, "GAP: " + Human.gap((Gap) delivery)) + "\n";
        }
        Object data = line.get("data");
        return time + styled(Ansi.Style.bold, Text.escape(event.tag())) + "  from " + Human.sender(event.sender())
                + "\n" + (data == null ? line.get("error") : JsonWriter.indented(data)) + "\n";
    }

    private String styled(Ansi.Style style, String text) {
        if (coloured == null) {
            coloured = Ansi.AUTO.enabled();
        }
        return coloured ? style.on() + text + Ansi.Style.reset.on() : text;
    }
}
