package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sluice.Event;
import dev.sluice.SluiceException;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

/** Assertions that many cases share. */
public final class Expect {
    private Expect() {}

    /** Checks that the call fails for this reason, and returns the exception. */
    public static SluiceException failure(SluiceException.Reason reason, Executable call) {
        SluiceException thrown = assertThrows(SluiceException.class, call);
        assertThat(thrown.reason()).as("the reason of %s", thrown).isEqualTo(reason);
        return thrown;
    }

    /** Checks that the events carry exactly the numbers from 0 to {@code count - 1}, in order. */
    public static void inOrder(List<Event> events, int count) {
        for (int i = 0; i < events.size(); i++) {
            long number = Payloads.numberOf(events.get(i));
            if (number != i) {
                throw new AssertionError("event " + number + " stands at place " + i);
            }
        }
        assertThat(events.size()).as("the number of events").isEqualTo(count);
    }
}
