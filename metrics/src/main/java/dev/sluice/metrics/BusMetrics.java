package dev.sluice.metrics;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Counters;
import dev.sluice.StateListener.State;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;

/** Shows a bus's {@link Counters} as the meters {@code sluice.bus.*}. Reading them never waits for the hub. */
public final class BusMetrics implements MeterBinder {
    private static final String OUTCOMES = "Published events, by their outcome";

    private final Bus bus;
    private final Tags tags;

    /** Makes a binder for a registry's only bus. See {@link #BusMetrics(Bus, Iterable)}. */
    public BusMetrics(Bus bus) {
        this(bus, Tags.empty());
    }

    /**
     * Makes a binder whose meters have these tags, which tell several buses in one registry apart.
     *
     * @throws dev.sluice.SluiceException if the bus lacks {@link Capability#COUNTERS}
     */
    public BusMetrics(Bus bus, Iterable<Tag> tags) {
        if (!bus.supports(Capability.COUNTERS)) {
            throw Capability.COUNTERS.unsupported();
        }
        this.bus = bus;
        this.tags = Tags.of(tags);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        var meters = new Meters(registry, tags);
        meters.flag("sluice.bus.connected", "Whether it is connected to its hub", () -> bus.state() == State.CONNECTED);
        meters.counter("sluice.bus.reconnects", "Connections restored after a cut", () -> now().reconnects());

        meters.gauge("sluice.bus.queued", "Published events that have no outcome yet", () -> now().queued());
        meters.tagged("outcome", "accepted").counter("sluice.bus.published", OUTCOMES, () -> now().accepted());
        meters.tagged("outcome", "refused").counter("sluice.bus.published", OUTCOMES, () -> now().refused());
        meters.tagged("outcome", "unknown").counter("sluice.bus.published", OUTCOMES, () -> now().unknown());

        meters.gauge("sluice.bus.subscriptions", "Open subscriptions", () -> now().subscriptions()
                .size());
        meters.gauge("sluice.bus.backlog", "Events received and not handled yet", this::backlog);
        meters.counter("sluice.bus.gaps", "Losses that subscriptions were told of", () -> now().gaps());
        meters.counter("sluice.bus.lost", "Events in the gaps whose size is known", () -> now().lost());
    }

    private Counters now() {
        return bus.counters();
    }

    private long backlog() {
        return now().subscriptions().stream()
                .mapToLong(Counters.OfSubscription::backlog)
                .sum();
    }
}
