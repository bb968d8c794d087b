package dev.sluice.examples;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Keeps its cursor in a file, so that its next run goes on where this one stopped. */
final class CursorKeeper {
    private CursorKeeper() {}

    static void consume(Bus bus, Path cursorFile, Consumer<Delivery> work, BooleanSupplier stopping)
            throws IOException {
        String stored = Files.exists(cursorFile) ? Files.readString(cursorFile) : "";
        SubscribeOptions audit = SubscribeOptions.of("audit/*").withHold(Duration.ofHours(1));
        try (Inbox inbox = bus.inbox(stored.isEmpty() ? audit.fromStart() : audit.after(stored))) {
            while (!stopping.getAsBoolean()) {
                Delivery next = inbox.poll(Duration.ofSeconds(1));
                if (next != null) {
                    work.accept(next); // an Event, or a Gap where events were lost
                }
                String cursor = inbox.cursor();
                if (!cursor.equals(stored)) {
                    Path draft = Files.writeString(Path.of(cursorFile + ".new"), cursor);
                    Files.move(draft, cursorFile, ATOMIC_MOVE);
                    stored = cursor;
                }
            }
        }
    }
}
