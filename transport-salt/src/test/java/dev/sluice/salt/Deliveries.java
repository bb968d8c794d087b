package dev.sluice.salt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import dev.sluice.SluiceException;
import java.time.Duration;
import java.util.OptionalLong;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on what a bus delivers and refuses. */
final class Deliveries {
    static final Duration GUARD = Duration.ofSeconds(60);
    static final Gap CUT = new Gap(Gap.Cause.DISCONNECTED, OptionalLong.empty());

    private Deliveries() {}

    static Event nextEvent(Inbox inbox) {
        Delivery next = inbox.poll(GUARD);
        assertThat(next).isInstanceOf(Event.class);
        return (Event) next;
    }

    static AbstractThrowableAssert<?, ?> assertFails(SluiceException.Reason reason, ThrowingCallable call) {
        return assertThatThrownBy(call).isInstanceOfSatisfying(SluiceException.class, e -> assertThat(e.reason())
                .as(e.getMessage())
                .isEqualTo(reason));
    }
}
