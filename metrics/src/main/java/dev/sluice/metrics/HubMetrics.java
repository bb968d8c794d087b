package dev.sluice.metrics;

import dev.sluice.Hub;
import dev.sluice.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Shows a hub's {@link Status} as the meters {@code sluice.hub.*}. Reading them asks the hub at most once a second, and waits
 * for it as {@link Hub#status} does. If the hub does not answer, {@code sluice.hub.up} is 0 and the others keep their values.
 */
public final class HubMetrics implements MeterBinder {
    private final Hub hub;
    private final Tags tags;

    /** Makes a binder for a registry's only hub. */
    public HubMetrics(Hub hub) {
        this(hub, Tags.empty());
    }

    /** Makes a binder whose meters have these tags, which tell several hubs in one registry apart. */
    public HubMetrics(Hub hub, Iterable<Tag> tags) {
        this.hub = hub;
        this.tags = Tags.of(tags);
    }

    /**
     * Registers the meters, with those of a store if the hub has one.
     *
     * @throws dev.sluice.SluiceException if the hub is closed
     */
    @Override
    public void bindTo(MeterRegistry registry) {
        var meters = new Meters(registry, tags);
        Status first = hub.status();
        var status = new RecentStatus(hub, first, registry.config().clock());
        meters.flag("sluice.hub.up", "Whether the hub answers", status::isAnswered);
        bindTraffic(meters, () -> status.get().traffic());
        bindLog(meters, () -> status.get().log());
        meters.gauge("sluice.hub.clients", "Connected clients", () -> status.get().clients().stream()
                .filter(client -> !client.connections().isEmpty())
                .count());
        bindSubscriptions(
                meters, () -> status.get().clients().stream().flatMap(client -> client.subscriptions().stream()));
        bindGroups(meters, () -> status.get().groups().stream());
        if (first.store().isPresent()) {
            bindStore(meters, () -> status.get().store().orElseThrow());
        }
    }

    private static void bindTraffic(Meters meters, Supplier<Status.Traffic> traffic) {
        meters.counter(
                "sluice.hub.events", "Accepted events", () -> traffic.get().events());
        meters.counter("sluice.hub.payload.bytes", "Payload bytes of accepted events", () -> traffic.get()
                .bytes());
        meters.flag("sluice.hub.paused", "Whether publishers wait for a subscription", () -> traffic.get()
                .paused());
        meters.counter("sluice.hub.holds.expired", "Holds that were used up", () -> traffic.get()
                .expiredHolds());
    }

    private static void bindLog(Meters meters, Supplier<Status.Log> log) {
        meters.gauge(
                "sluice.hub.log.size.bytes", "The log's budget", () -> log.get().size());
        meters.gauge("sluice.hub.log.used.bytes", "What the log's events take", () -> log.get()
                .used());
        meters.time("sluice.hub.log.reach", "The age of the log's oldest event", () -> log.get()
                .reach());
    }

    private static void bindSubscriptions(Meters meters, Supplier<Stream<Status.Feed>> all) {
        meters.gauge("sluice.hub.subscriptions", "Subscriptions, connected or not", () -> all.get()
                .count());
        meters.gauge(
                "sluice.hub.backlog", "Events that subscriptions have yet to handle", sum(all, Status.Feed::backlog));
        meters.time("sluice.hub.backlog.age", "The age of the oldest event in any backlog", () -> all.get()
                .map(Status.Feed::oldestAge)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO));
        meters.gauge("sluice.hub.lost", "Events that the present subscriptions have lost", sum(all, Status.Feed::lost));
    }

    /** The sums are gauges, since they fall when a group is deleted. */
    private static void bindGroups(Meters meters, Supplier<Stream<Status.Group>> all) {
        meters.gauge("sluice.hub.groups", "Groups, with members or not", () -> all.get()
                .count());
        meters.gauge("sluice.hub.groups.stalled", "Groups with a backlog and no working member", () -> all.get()
                .filter(group -> group.backlog() > 0 && group.members().stream().allMatch(Status.Member::stuck))
                .count());
        meters.gauge(
                "sluice.hub.groups.backlog",
                "Events that groups have yet to acknowledge",
                sum(all, Status.Group::backlog));
        meters.gauge(
                "sluice.hub.groups.redeliveries", "Attempts after a failed one", sum(all, Status.Group::redeliveries));
        meters.gauge(
                "sluice.hub.groups.dead.letters",
                "Events that failed every attempt",
                sum(all, Status.Group::deadLetters));
        meters.gauge(
                "sluice.hub.groups.lost", "Events that the present groups have lost", sum(all, Status.Group::lost));
    }

    private static <T> LongSupplier sum(Supplier<Stream<T>> all, ToLongFunction<T> count) {
        return () -> all.get().mapToLong(count).sum();
    }

    private static void bindStore(Meters meters, Supplier<Status.Store> store) {
        meters.gauge("sluice.hub.store.size.bytes", "The store's budget", () -> store.get()
                .size());
        meters.gauge("sluice.hub.store.used.bytes", "What the store's files take", () -> store.get()
                .used());
        meters.flag("sluice.hub.store.full", "Whether a full disk stops the hub", () -> store.get()
                .full());
        meters.counter(
                "sluice.hub.store.syncs", "Syncs to disk", () -> store.get().syncs());
        meters.time("sluice.hub.store.sync.mean", "The mean time of the latest syncs", () -> store.get()
                .meanSync());
    }
}
