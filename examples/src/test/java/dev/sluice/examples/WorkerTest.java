package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Membership;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WorkerTest extends OnABus {
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

    @Test
    void aWorkerGetsAJob() throws InterruptedException {
        Worker.start(bus, job -> seen.add(job.tag()));

        bus.publish("job/1", Map.of());

        assertThat(seen.poll(30, TimeUnit.SECONDS)).isEqualTo("job/1");
    }

    @Test
    void aJobThatAlwaysFailsRaisesAnAlert() throws InterruptedException {
        Worker.watchFailures(bus, seen::add);
        bus.join(Membership.of("workers").withBackoff(Duration.ofMillis(1)), SubscribeOptions.of("job/*"), job -> {
            throw new IllegalStateException("no disk");
        });

        bus.publish("job/1", Map.of());

        assertThat(seen.poll(30, TimeUnit.SECONDS))
                .isEqualTo("$sluice/dead/workers/job/1: java.lang.IllegalStateException: no disk");
    }
}
