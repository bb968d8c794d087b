package dev.sluice;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a few objects that are costly to make. Unlike a thread-local it leaves nothing in the application's threads,
 * and works for short-lived ones. Thread-safe.
 */
final class Spares<T> {
    private static final int SLOTS = 16;
    private static final int CACHE_LINE_SLOTS = 16;

    private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(SLOTS * CACHE_LINE_SLOTS);
    private final Supplier<T> factory;

    Spares(Supplier<T> factory) {
        this.factory = factory;
    }

    T take() {
        T spare = slots.getAndSet(slot(), null);
        return spare != null ? spare : factory.get();
    }

    void give(T spare) {
        slots.lazySet(slot(), spare);
    }

    private static int slot() {
        return ((int) Thread.currentThread().getId() & (SLOTS - 1)) * CACHE_LINE_SLOTS;
    }
}
