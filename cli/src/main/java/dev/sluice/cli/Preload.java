package dev.sluice.cli;

import dev.sluice.Transport;
import dev.sluice.cli.json.JsonReader;
import io.netty.buffer.PooledByteBufAllocator;
import java.time.ZoneId;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Sets up on another core what every connection needs and what is slow the first time, such as logging. */
final class Preload {
    private Preload() {}

    /** Does that beside other work. It waits for both, since SLF4J complains of being used while it is being set up. */
    static <T> T beside(Supplier<T> work) {
        CompletableFuture<Void> loading =
                CompletableFuture.runAsync(Preload::load, task -> new Thread(task, "sluice-preload").start());
        T result = work.get();
        loading.join();
        return result;
    }

    private static void load() {
        LoggerFactory.getILoggerFactory();
        Objects.requireNonNull(UUID.randomUUID());
        Objects.requireNonNull(ZoneId.systemDefault());
        Transport.forScheme("unix");
        JsonReader.payload("{}");
        Objects.requireNonNull(PooledByteBufAllocator.DEFAULT);
    }
}
