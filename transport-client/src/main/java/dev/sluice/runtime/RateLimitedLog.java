package dev.sluice.runtime;

import dev.sluice.syntax.Text;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One topic of log lines. They are written off the caller's thread, since an appender may block, and are rationed, so
 * that no peer can flood the log. Thread-safe.
 */
public final class RateLimitedLog {
    private static final int BURST = 20;
    private static final long NANOS_PER_LINE = TimeUnit.SECONDS.toNanos(3);

    private final String topic;
    private final Executor lane;
    private final AtomicInteger unwritten = new AtomicInteger();
    private long paidUntilNanos = System.nanoTime();
    private long omitted;

    /** Logs as {@code dev.sluice.<topic>}, through an executor that keeps the order. */
    public RateLimitedLog(String topic, Executor lane) {
        this.topic = "dev.sluice." + topic;
        this.lane = lane;
    }

    /** Logs a line for information. */
    public void info(String line) {
        log(Level.INFO, line, null);
    }

    /** Logs a warning. */
    public void warn(String line) {
        log(Level.WARN, line, null);
    }

    /** Logs an error with its stack trace. */
    public void error(String line, @Nullable Throwable cause) {
        log(Level.ERROR, line, cause);
    }

    private void log(Level level, String line, @Nullable Throwable cause) {
        String text = admit(line);
        if (text == null) {
            return;
        }
        lane.execute(() -> {
            unwritten.decrementAndGet();
            LoggerFactory.getLogger(topic).atLevel(level).setCause(cause).log("{}", Text.escape(text));
        });
    }

    private synchronized @Nullable String admit(String line) {
        long now = System.nanoTime();
        long debt = Math.max(0, paidUntilNanos - now);
        if (debt > (BURST - 1) * NANOS_PER_LINE || unwritten.get() >= BURST) {
            omitted++;
            return null;
        }
        paidUntilNanos = now + debt + NANOS_PER_LINE;
        unwritten.incrementAndGet();
        String text = omitted == 0 ? line : line + " (" + omitted + " such lines were left out before this one)";
        omitted = 0;
        return text;
    }
}
