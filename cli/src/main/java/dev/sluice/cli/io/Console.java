package dev.sluice.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.syntax.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicInteger;

/** The three standard streams, in UTF-8. Unlike {@code System.out}, it reports a result that could not be written. */
public final class Console {
    private static final String ERASE_LINE = "\r\033[K";

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean terminal;
    private final AtomicInteger writers = new AtomicInteger();
    private volatile boolean showsProgress;

    /** Takes the streams, and whether {@code err} is a terminal. */
    public Console(InputStream in, OutputStream out, OutputStream err, boolean terminal) {
        this.in = in;
        this.out = new BufferedOutputStream(out, 64 * 1024);
        this.err = new PrintStream(err, true, UTF_8);
        this.terminal = terminal;
    }

    /** Standard input. */
    public InputStream in() {
        return in;
    }

    /** Adds a line to stdout. It may stay in a buffer until {@link #flush}. */
    public void result(String line) {
        write(() -> out.write((line + '\n').getBytes(UTF_8)));
    }

    /** Adds a part of a line to stdout, for {@link #result} to end. */
    public void part(String text) {
        write(() -> out.write(text.getBytes(UTF_8)));
    }

    /** Writes out the buffered results. */
    public void flush() {
        write(out::flush);
    }

    /** Writes a line to stderr, with whatever could steer a terminal escaped. */
    public void note(String line) {
        String erase = showsProgress ? ERASE_LINE : "";
        showsProgress = false;
        write(() -> err.print(erase + Text.escape(line) + '\n'));
    }

    /** Writes a note that begins with the command's name. */
    public void warn(String line) {
        note("sluice: " + line);
    }

    /** On a terminal, shows a line that the next one, or a note, replaces. */
    public void progress(String line) {
        if (terminal) {
            showsProgress = true;
            write(() -> err.print(ERASE_LINE + line));
        }
    }

    /** Replaces the progress line, if one is showing, with one that stays. */
    public void endProgress(String line) {
        if (showsProgress) {
            note(line);
        }
    }

    /** Whether a thread is inside a write, where no interrupt reaches it. */
    public boolean isWriting() {
        return writers.get() > 0;
    }

    private void write(Write write) {
        writers.incrementAndGet();
        try {
            write.run();
        } catch (IOException e) {
            throw new OutputException(e);
        } finally {
            writers.decrementAndGet();
        }
    }

    private interface Write {
        void run() throws IOException;
    }
}
