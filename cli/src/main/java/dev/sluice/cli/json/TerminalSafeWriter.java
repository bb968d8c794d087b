package dev.sluice.cli.json;

import dev.sluice.syntax.Text;
import java.io.Writer;
import java.util.function.Consumer;

/**
 * Passes JSON on piece by piece, with whatever could steer a terminal escaped. JSON itself escapes only the ASCII controls.
 * The others can only stand inside strings, where an escape is valid.
 */
final class TerminalSafeWriter extends Writer {
    private final Consumer<String> out;

    /** The first half of a surrogate pair, if the last piece ended with one. */
    private String held = "";

    TerminalSafeWriter(Consumer<String> out) {
        this.out = out;
    }

    @Override
    public void write(char[] chars, int offset, int length) {
        String piece = held.concat(new String(chars, offset, length));
        int end = piece.length();
        if (end > 0 && Character.isHighSurrogate(piece.charAt(end - 1))) {
            end--;
        }
        held = piece.substring(end);
        out.accept(escape(piece.substring(0, end)));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private static String escape(String json) {
        for (int i = 0; i < json.length(); i++) {
            if (json.charAt(i) > '~') {
                String[] lines = json.split("\n", -1);
                for (int line = 0; line < lines.length; line++) {
                    lines[line] = Text.escape(lines[line]);
                }
                return String.join("\n", lines);
            }
        }
        return json;
    }
}
