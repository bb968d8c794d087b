package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Handler;
import dev.sluice.Membership;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.time.Duration;

/** A group of one, so that the hub keeps its position and its next run goes on where this one stopped. */
final class DurableConsumer {
    private DurableConsumer() {}

    static Subscription consume(Bus bus, Handler work) {
        SubscribeOptions audit = SubscribeOptions.of("audit/*").fromStart().withHold(Duration.ofHours(1));
        return bus.join(Membership.of("audit").ordered(), audit, work);
    }
}
