package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Membership;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.util.function.Consumer;

/** Shares the jobs with the other workers, and watches for those that none of them could do. */
final class Worker {
    private Worker() {}

    static Subscription start(Bus bus, Consumer<Event> work) {
        return bus.join(Membership.of("workers"), SubscribeOptions.of("job/*"), work::accept);
    }

    static Subscription watchFailures(Bus bus, Consumer<String> alert) {
        return bus.subscribe(
                "$sluice/dead/workers/*",
                letter -> alert.accept(letter.tag() + ": " + letter.headers().get("sluice-error")));
    }
}
