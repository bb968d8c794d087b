package com.example.memory;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Address;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One address: its hub if it has one, its clients, and the lock and signal for all their state. */
final class Place {
    private static final Map<String, Place> PLACES = new ConcurrentHashMap<>();

    final String address;
    final Set<MemoryBus> buses = new LinkedHashSet<>();

    @Nullable
    MemoryHub hub;

    private Place(String address) {
        this.address = address;
    }

    static Place at(Address address) {
        return PLACES.computeIfAbsent(address.toString(), Place::new);
    }

    static long deadline(Duration timeout) {
        return System.nanoTime() + timeout.toNanos();
    }

    /** Waits, with the lock released, until the condition holds. False means that the deadline came first. */
    synchronized boolean await(BooleanSupplier condition, long deadline) {
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, hub == null ? left : Math.min(left, hub.nanosUntilAHoldEnds()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SluiceException(Reason.INTERRUPTED, "interrupted while waiting at " + address, e);
            }
        }
        return true;
    }

    SluiceException noHub() {
        return new SluiceException(Reason.UNREACHABLE, "no hub is at " + address + "; bind one, or set lazy=true");
    }
}
