package com.example.memory;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.function.Consumer;

/** The latest events, within a budget of bytes. A place in it is the number of bytes ever appended before that place. */
final class Log {
    private static final long ENTRY_OVERHEAD = 32;

    final String epoch = UUID.randomUUID().toString();
    final long size;
    final Deque<Entry> entries = new ArrayDeque<>();
    long end;

    Log(long size) {
        this.size = size;
    }

    static long cost(String tag, Payload payload) {
        return ENTRY_OVERHEAD + tag.length() + payload.size();
    }

    /** Appends an event, and hands over each old one that has to go. */
    Entry append(String tag, Payload payload, Sender sender, Consumer<Entry> dropped) {
        long start = end;
        end += cost(tag, payload);
        var entry = new Entry(tag, payload, sender, start, new Cursor(epoch, end), Instant.now());
        entries.add(entry);
        while (end - start() > size) {
            dropped.accept(entries.remove());
        }
        return entry;
    }

    long start() {
        return entries.isEmpty() ? end : entries.element().start();
    }

    /** The age of the first of these events. */
    static Duration age(Deque<Entry> events) {
        return events.isEmpty()
                ? Duration.ZERO
                : Duration.between(events.element().time(), Instant.now());
    }

    record Entry(String tag, Payload payload, Sender sender, long start, Cursor after, Instant time) implements Event {
        @Override
        public String cursor() {
            return after.toString();
        }
    }

    record Cursor(String epoch, long place) {
        static Cursor parse(String text) {
            if (!text.matches("[-0-9a-f]{36}@[0-9]{1,18}")) {
                throw new IllegalArgumentException(Text.quote(text) + " is no cursor; pass what Event.cursor returned");
            }
            return new Cursor(text.substring(0, 36), Long.parseLong(text.substring(37)));
        }

        @Override
        public String toString() {
            return epoch + "@" + place;
        }
    }
}
