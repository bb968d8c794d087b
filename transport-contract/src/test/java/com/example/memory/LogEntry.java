package com.example.memory;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.client.Position;
import dev.sluice.syntax.Text;
import java.time.Instant;

/** An event in the log. An offset is the number of bytes that were ever appended before it. */
record LogEntry(String tag, Payload payload, Sender sender, Instant time, long start, Position end) implements Event {
    static String spell(Position position) {
        return position.epoch() + "@" + position.offset();
    }

    static Position parse(String cursor) {
        if (!cursor.matches("[0-9]{1,18}@[0-9]{1,18}")) {
            throw new IllegalArgumentException(Text.quote(cursor) + " is no cursor; pass what Event.cursor returned");
        }
        String[] parts = cursor.split("@", 2);
        return new Position(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
    }

    @Override
    public String cursor() {
        return spell(end);
    }
}
