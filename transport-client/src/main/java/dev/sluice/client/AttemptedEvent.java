package dev.sluice.client;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import java.time.Instant;
import java.util.Map;

/** An event that a group has sent before. */
record AttemptedEvent(Event event, int attempt) implements Event {
    @Override
    public String tag() {
        return event.tag();
    }

    @Override
    public Payload payload() {
        return event.payload();
    }

    @Override
    public Map<String, String> headers() {
        return event.headers();
    }

    @Override
    public Instant time() {
        return event.time();
    }

    @Override
    public Sender sender() {
        return event.sender();
    }

    @Override
    public String cursor() {
        return event.cursor();
    }

    @Override
    public String toString() {
        return event + ", attempt " + attempt;
    }
}
