package dev.sluice.cli;

import dev.sluice.syntax.Secrets;
import dev.sluice.syntax.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Keeps secrets out of messages that repeat a command's arguments. */
final class Arguments {
    private Arguments() {}

    /**
     * Rewrites one of picocli's messages, which puts arguments and their parts between single quotes. Our own
     * converters use double ones.
     *
     * @param names the commands and options that could have been meant
     */
    static String redactAll(String message, String[] arguments, Collection<String> names) {
        List<String> parts = new ArrayList<>();
        for (String argument : arguments) {
            parts.add(argument);
            parts.add(argument.substring(argument.indexOf('=') + 1));
            // What follows short options, as in -hVREST, is reported as an option of its own.
            parts.add(argument.replaceFirst("^-[hV]+", "-"));
        }
        parts.sort(Comparator.comparing(String::length).reversed());
        String redacted = message;
        for (String part : parts) {
            String safe = quote(part, names);
            redacted = redacted.replace("'" + part + "'", safe).replace(Text.quote(part), safe);
        }
        return redacted;
    }

    /** An option without its value, an address or path as {@link Secrets#redact} leaves it, or an innocent word. */
    private static String quote(String argument, Collection<String> names) {
        if (argument.startsWith("--") && !names.contains(argument)) {
            String name = argument.substring(2).split("=", 2)[0];
            String shown = Secrets.quoteName(name, List.of());
            return shown.startsWith("\"") ? Text.quote("--" + name + (argument.contains("=") ? "=***" : "")) : shown;
        }
        return argument.matches("(?s)[./~].*|[^:]*:/.*|unix:.*")
                ? Text.quote(Secrets.redact(argument))
                : Secrets.quoteValue(argument, names);
    }
}
