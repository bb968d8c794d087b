package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CursorKeeperTest extends OnABus {
    @Test
    void eachRunGoesOnWhereTheLastOneStopped() throws IOException {
        publish("audit/1", "other", "audit/2", "audit/3");
        assertThat(run(2)).containsExactly("audit/1", "audit/2");

        publish("audit/4");
        assertThat(run(2)).containsExactly("audit/3", "audit/4");
    }

    @Test
    void anEventWhoseWorkFailedComesAgain() throws IOException {
        publish("audit/1", "audit/2");
        assertThat(run(1)).containsExactly("audit/1");

        assertThatIllegalStateException()
                .isThrownBy(() -> CursorKeeper.consume(
                        bus,
                        directory.resolve("cursor"),
                        delivery -> {
                            throw new IllegalStateException();
                        },
                        () -> false));

        assertThat(run(1)).containsExactly("audit/2");
    }

    @Test
    void aNewHubShowsAsAGapFollowedByItsLog() throws IOException {
        publish("audit/1");
        run(1);
        close();
        open();
        publish("audit/2");

        assertThat(run(1)).containsExactly("OTHER_HUB");
        assertThat(run(1)).containsExactly("audit/2");
    }

    private void publish(String... tags) {
        for (String tag : tags) {
            bus.publish(tag, Map.of());
        }
        bus.flush();
    }

    private List<String> run(int count) throws IOException {
        var seen = new ArrayList<String>();
        try (Bus own = Bus.connect(address)) {
            CursorKeeper.consume(
                    own,
                    directory.resolve("cursor"),
                    next -> seen.add(next instanceof Gap gap ? gap.cause().name() : ((Event) next).tag()),
                    () -> seen.size() == count);
        }
        return seen;
    }
}
