package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class DurableConsumerTest extends OnABus {
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

    @Test
    void eachRunGoesOnWhereTheLastOneStopped() throws InterruptedException {
        publish("audit/1", "other", "audit/2");
        assertThat(run(2)).containsExactly("audit/1", "audit/2");

        publish("audit/3");
        assertThat(run(1)).containsExactly("audit/3");
    }

    private void publish(String... tags) {
        for (String tag : tags) {
            bus.publish(tag, Map.of());
        }
        bus.flush();
    }

    private List<String> run(int count) throws InterruptedException {
        var tags = new ArrayList<String>();
        try (Bus own = Bus.connect(address)) {
            DurableConsumer.consume(own, event -> seen.add(event.tag()));
            while (tags.size() < count) {
                tags.add(seen.poll(30, TimeUnit.SECONDS));
            }
        }
        return tags;
    }
}
