package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Headers;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.io.LineReader;
import dev.sluice.cli.json.EventLine;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Publishes the lines of one input, and says where it stopped if it could not publish them all. */
final class LineSender {
    private static final long PROGRESS_NANOS = Duration.ofMillis(250).toNanos();

    /** Enough to keep the connection busy; receipts for a whole queue of tiny events would outweigh the queue. */
    private static final int MAX_PENDING = 8192;

    private final Console console;
    private final long totalBytes;
    private final boolean keepGoing;
    private final Receipts receipts = new Receipts(this::skips);
    private long shownNanos = System.nanoTime();
    private boolean warnedOfReserved;

    /** The input's size is for showing progress, and is zero when unknown. */
    LineSender(Console console, long totalBytes, boolean keepGoing) {
        this.console = console;
        this.totalBytes = totalBytes;
        this.keepGoing = keepGoing;
    }

    int send(InputStream in, String address) {
        Bus bus = Bus.connect(address);
        var lines = new LineReader(in, () -> settle(bus));
        Throwable stop = null;
        try {
            while (sendNext(bus, lines)) {
                showProgress(lines.bytesRead());
            }
            settle(bus);
        } catch (CancellationException refusal) {
            // The receipts hold the line and the cause.
        } catch (IOException | IllegalArgumentException | SluiceException | OutOfMemoryError e) {
            stop = e;
        }
        Thread.interrupted(); // Even after a signal, the count has to be settled.
        close(bus, stop);
        return report(lines.number(), stop);
    }

    /** Says whether to go on. */
    private boolean sendNext(Bus bus, LineReader lines) throws IOException {
        try {
            String text = lines.next();
            if (text == null || !receipts.noneFailed()) {
                return false;
            }
            publish(bus, lines.number(), text);
        } catch (IllegalArgumentException | SluiceException e) {
            if (!lines.canGoOn() || !receipts.trySkip(lines.number(), e)) {
                throw e;
            }
        }
        return true;
    }

    private boolean skips(Receipts.Failure failure) {
        Throwable cause = failure.cause();
        boolean skips = keepGoing
                && (cause instanceof IllegalArgumentException
                        || Failures.is(Reason.TOO_LARGE, cause)
                        || Failures.is(Reason.MALFORMED, cause));
        if (skips) {
            console.warn("line " + failure.line() + ": skipped: " + Failures.describe(cause));
        }
        return skips;
    }

    private void publish(Bus bus, long number, String text) {
        if (text.isBlank()) {
            return;
        }
        Optional<EventLine> line = EventLine.parse(text);
        if (line.isEmpty()) {
            console.warn("line " + number + ": skipped a gap, so events are missing here: " + text.strip());
            return;
        }
        Map<String, String> headers = Headers.withoutReserved(line.get().headers());
        if (headers.size() < line.get().headers().size() && !warnedOfReserved) {
            warnedOfReserved = true;
            console.warn(
                    "line " + number
                            + ": left out the headers that only a bridge or a hub may set (via, origin, sluice-...), here and on later lines");
        }
        receipts.add(number, bus.publishWithReceipt(line.get().tag(), line.get().payload(), headers));
        // Until one event is through, the bus may not know the hub's size limit, and would refuse late.
        if (receipts.accepted() == 0 || receipts.pending() >= MAX_PENDING) {
            settle(bus);
        }
    }

    /** Waits for every outcome so far, and ends the run if one is a failure. */
    private void settle(Bus bus) {
        if (receipts.pending() > 0) {
            bus.flush();
            receipts.awaitAll();
        }
        if (!receipts.noneFailed()) {
            throw new CancellationException();
        }
    }

    private void close(Bus bus, @Nullable Throwable stop) {
        try {
            bus.close();
        } catch (SluiceException e) {
            if (stop == null) {
                console.warn(Failures.describe(e));
            }
        }
        receipts.awaitAll();
    }

    private void showProgress(long bytesRead) {
        long now = System.nanoTime();
        if (now - shownNanos >= PROGRESS_NANOS) {
            shownNanos = now;
            String share = totalBytes > 0 ? " (" + Math.min(100, bytesRead * 100 / totalBytes) + "%)" : "";
            console.progress(receipts.summary() + ", " + Human.bytes(bytesRead) + " read" + share);
        }
    }

    private int report(long lastLine, @Nullable Throwable stop) {
        Receipts.Failure first = receipts.firstFailure();
        if (first != null) {
            String failure = "line " + first.line() + ": " + first.describe(stop);
            // A flush that timed out is no news beside the line that it waited for.
            if (stop == null || Failures.is(Reason.TIMEOUT, stop)) {
                console.warn(failure + "; " + receipts.summary());
                return Exit.FAILED;
            }
            console.warn(failure);
        }
        if (stop == null && receipts.skipped() > 0) {
            console.warn(receipts.summary());
            return Exit.FAILED;
        }
        if (stop == null) {
            console.endProgress(receipts.summary());
            if (receipts.accepted() == 0) {
                console.warn("the input held no events");
            }
            return Exit.OK;
        }
        String hint = Failures.is(Reason.TOO_LARGE, stop) ? ", or skip such lines with --keep-going" : "";
        console.warn("line " + lastLine + ": " + Failures.describe(stop) + hint + "; " + receipts.summary());
        return Failures.exitCode(stop);
    }
}
