package dev.sluice.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Registers meters that share their tags. Each lives as long as the registry, whether or not its binder does.
 */
record Meters(MeterRegistry registry, Tags tags) {
    Meters tagged(String key, String value) {
        return new Meters(registry, tags.and(key, value));
    }

    void counter(String name, String description, LongSupplier count) {
        // Micrometer holds a counter's object weakly and its function strongly, so the function keeps the object alive.
        FunctionCounter.builder(name, count, unused -> (double) count.getAsLong())
                .description(description)
                .tags(tags)
                .register(registry);
    }

    void gauge(String name, String description, LongSupplier value) {
        Gauge.builder(name, value::getAsLong)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    void flag(String name, String description, BooleanSupplier value) {
        gauge(name, description, () -> value.getAsBoolean() ? 1 : 0);
    }

    void time(String name, String description, Supplier<Duration> value) {
        TimeGauge.builder(name, () -> value.get().toNanos(), TimeUnit.NANOSECONDS)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
