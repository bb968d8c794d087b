package dev.sluice.core.hub.ingest;

import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * Gives up on a half-sent event that has stopped coming. While others wait for its reservation it gets less time, and a
 * dribble does not count as progress.
 */
final class StallWatch {
    private static final long IMPATIENT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MIN_PROGRESS = 16 * 1024;
    private static final int TICKS = 4;

    private final Gatekeeper gatekeeper;
    private final long patientNanos;
    private final long tickNanos;
    private final BooleanSupplier expectsBytes;
    private final LongConsumer onStalled;
    private final Alarm alarm;
    private long bytes;
    private long stalledNanos;

    StallWatch(
            Loop loop, Gatekeeper gatekeeper, Duration timeout, BooleanSupplier expectsBytes, LongConsumer onStalled) {
        this.gatekeeper = gatekeeper;
        this.patientNanos = timeout.toNanos();
        this.tickNanos = Math.max(1, Math.min(patientNanos, IMPATIENT_NANOS) / TICKS);
        this.expectsBytes = expectsBytes;
        this.onStalled = onStalled;
        this.alarm = new Alarm(loop, this::tick);
    }

    void onBytes(int count) {
        bytes += count;
    }

    void onEvent() {
        bytes = MIN_PROGRESS;
    }

    void watch() {
        if (expectsBytes.getAsBoolean()) {
            alarm.ensure(tickNanos);
        }
    }

    void cancel() {
        alarm.cancel();
    }

    private void tick() {
        boolean contended = gatekeeper.isShortOfReservations();
        if (!expectsBytes.getAsBoolean() || bytes >= (contended ? MIN_PROGRESS : 1)) {
            bytes = 0;
            stalledNanos = 0;
        } else {
            stalledNanos += tickNanos;
        }
        if (stalledNanos >= (contended ? TICKS * tickNanos : patientNanos)) {
            onStalled.accept(stalledNanos);
        } else {
            watch();
        }
    }
}
