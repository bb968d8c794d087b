package dev.sluice.core.session;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A request or a reply as its receiver gets it. */
record CallEvent(String tag, Payload payload, Instant time, Sender sender) implements Event {
    /** Makes one that has just arrived. */
    static CallEvent of(String tag, CallBody body, @Nullable Sender sender, long millis) {
        if (sender == null) {
            throw Wire.violation("the hub sent a request or a reply without its sender");
        }
        return new CallEvent(tag, body.payload(), Instant.ofEpochMilli(millis), sender);
    }

    @Override
    public String cursor() {
        return "";
    }

    @Override
    public String toString() {
        return "Event[" + Text.quote(tag) + ", " + payload.size() + " bytes]";
    }
}
