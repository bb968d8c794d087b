package dev.sluice.metrics;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.awaitDone;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static dev.sluice.contract.GroupFixtures.workers;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Subscription;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.TransportUnderTest;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The meters of a real hub and real clients, as Prometheus reads them. */
class MetricsTest implements TransportUnderTest {
    private final MockClock clock = new MockClock();
    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new PrometheusRegistry(), clock);

    @Override
    public String freshAddress(Path directory) {
        return "unix:" + directory;
    }

    @Test
    void aBusShowsItsOutcomesWithOrWithoutAHub(Rig rig) {
        Bus bus = rig.bus("lazy=true");
        new BusMetrics(bus).bindTo(registry);
        bus.publish("a", Payloads.numbered(0));
        bus.publish("a", Payloads.numbered(1));
        bus.publish("a", Payloads.sized(2, 2_000));
        assertThat(scrape()).contains(entry("sluice_bus_connected", 0.0), entry("sluice_bus_queued", 3.0));

        rig.hub("maxEventSize=1KiB");
        Expect.failure(Reason.TOO_LARGE, bus::flush);
        Await.until("it is connected", () -> scrape().get("sluice_bus_connected") == 1);
        System.gc();

        assertThat(scrape())
                .contains(
                        entry("sluice_bus_queued", 0.0),
                        entry("sluice_bus_published_total{outcome=\"accepted\"}", 2.0),
                        entry("sluice_bus_published_total{outcome=\"refused\"}", 1.0),
                        entry("sluice_bus_published_total{outcome=\"unknown\"}", 0.0));
    }

    @Test
    void aStuckSubscriptionShowsAsABacklogAnExpiredHoldAndALossOnBothSides(Rig rig) {
        new HubMetrics(rig.hub("logSize=256KiB")).bindTo(registry);
        Bus bus = rig.bus("hold=10ms");
        new BusMetrics(bus).bindTo(registry);
        Inbox inbox = bus.inbox("a");
        Bus publisher = rig.bus();
        for (int number = 0; number < 500; number++) {
            publisher.publish("a", Payloads.sized(number, 2_000));
        }
        publisher.flush();
        Await.until("the hub has routed all", () -> scrape().get("sluice_hub_events_total") == 500);
        Await.until("some have arrived", () -> scrape().get("sluice_bus_backlog") > 0);

        assertThat(scrape())
                .contains(
                        entry("sluice_hub_payload_bytes_total", 1_000_000.0),
                        entry("sluice_hub_holds_expired_total", 1.0),
                        entry("sluice_hub_log_size_bytes", 262_144.0),
                        entry("sluice_hub_clients", 2.0),
                        entry("sluice_hub_subscriptions", 1.0),
                        entry("sluice_bus_subscriptions", 1.0));
        assertThat(scrape().get("sluice_hub_backlog")).isPositive();
        assertThat(scrape().get("sluice_hub_backlog_age_seconds")).isBetween(0.001, 120.0);

        long lost = 0;
        for (long received = 0; received + lost < 500; ) {
            var delivery = inbox.poll(Await.PATIENCE);
            received += delivery instanceof Event ? 1 : 0;
            lost += delivery instanceof Event ? 0 : ((Gap) delivery).lost().orElseThrow();
        }
        assertThat(lost).isPositive();
        assertThat(scrape())
                .contains(entry("sluice_bus_lost_total", (double) lost), entry("sluice_hub_lost", (double) lost));
        assertThat(scrape().get("sluice_bus_gaps_total")).isPositive();
    }

    @Test
    void aGroupShowsItsFailuresAndStallsWithoutAWorkingMember(Rig rig) {
        new HubMetrics(rig.hub()).bindTo(registry);
        Bus bus = rig.bus();
        Subscription failing = bus.join(WORKERS, JOBS, job -> {
            throw new IllegalStateException("this job always fails");
        });
        publishJobs(bus, 0, 1);
        Await.until("the job is a dead letter", () -> scrape().get("sluice_hub_groups_dead_letters") == 1);
        failing.closeAndWait(Await.PATIENCE);
        Await.until("it has left", () -> workers(bus).members().isEmpty());
        assertThat(scrape())
                .contains(
                        entry("sluice_hub_groups", 1.0),
                        entry("sluice_hub_groups_redeliveries", 4.0),
                        entry("sluice_hub_groups_stalled", 0.0));

        publishJobs(bus, 1, 4);
        Await.until("the jobs wait", () -> scrape().get("sluice_hub_groups_backlog") == 3);
        assertThat(scrape()).contains(entry("sluice_hub_groups_stalled", 1.0));

        Gate gate = rig.gate();
        bus.join(WORKERS.withAckTimeout(Duration.ofMillis(10)), JOBS, job -> gate.pass());
        Await.until("the member is stuck", () -> workers(bus).members().get(0).stuck());
        assertThat(scrape()).contains(entry("sluice_hub_groups_stalled", 1.0));

        gate.open();
        awaitDone(bus);
        assertThat(scrape()).contains(entry("sluice_hub_groups_stalled", 0.0), entry("sluice_hub_groups_backlog", 0.0));
    }

    @Test
    void aGroupThatTheLogHasOverrunShowsItsLoss(Rig rig) {
        new HubMetrics(rig.hub("logSize=256KiB")).bindTo(registry);
        Bus bus = rig.bus();
        bus.join(WORKERS, JOBS, job -> {}).close();
        Await.until("it has left", () -> workers(bus).members().isEmpty());

        for (int number = 0; number < 500; number++) {
            bus.publish("job/" + number, Payloads.sized(number, 2_000));
        }
        bus.flush();

        Await.until("every job is waiting or lost", () -> {
            Map<String, Double> now = scrape();
            return now.get("sluice_hub_groups_backlog") + now.get("sluice_hub_groups_lost") == 500;
        });
        assertThat(scrape().get("sluice_hub_groups_lost")).isGreaterThan(350);
    }

    @Test
    void aHubIsAskedOnceASecondAndWhenItIsGoneItsCountersStandStill(Rig rig) {
        Hub hub = rig.hub();
        new HubMetrics(hub).bindTo(registry);
        Await.result(rig.bus().publishWithReceipt("a", Payloads.numbered(0)));
        Await.until("the event is counted", () -> scrape().get("sluice_hub_events_total") == 1);

        hub.close();

        assertThat(registry.scrape()).contains("sluice_hub_up 1.0");
        assertThat(scrape()).contains(entry("sluice_hub_up", 0.0), entry("sluice_hub_events_total", 1.0));
    }

    @Test
    void clientsGroupsPatternsAndTagsAddNoSeries(Rig rig) {
        new HubMetrics(rig.hub()).bindTo(registry);
        Bus bus = rig.bus();
        new BusMetrics(bus).bindTo(registry);
        Set<String> series = scrape().keySet();

        for (int i = 0; i < 10; i++) {
            bus.inbox("secret/" + i);
            bus.join(Membership.of("secret" + i), JOBS, job -> {});
            Await.result(rig.bus("name=secret" + i).publishWithReceipt("secret/" + i, Payloads.numbered(i)));
        }

        assertThat(scrape())
                .containsOnlyKeys(series)
                .contains(entry("sluice_hub_subscriptions", 10.0), entry("sluice_hub_groups", 10.0));
        assertThat(registry.scrape()).doesNotContain("secret");
    }

    @Test
    void tagsTellTwoBusesApart(Rig rig) {
        rig.hub();
        Bus remote = rig.connect(rig.freshAddress(), rig.clientOptions("lazy=true"));

        new BusMetrics(rig.bus(), Tags.of("bus", "local")).bindTo(registry);
        new BusMetrics(remote, Tags.of("bus", "master")).bindTo(registry);

        assertThat(scrape())
                .contains(
                        entry("sluice_bus_connected{bus=\"local\"}", 1.0),
                        entry("sluice_bus_connected{bus=\"master\"}", 0.0));
    }

    @Test
    void theManualListsEveryMetricAndTheAlertsUseNoOther(Rig rig) throws IOException {
        new HubMetrics(rig.hub("store=" + rig.directory())).bindTo(registry);
        new BusMetrics(rig.bus()).bindTo(registry);
        Set<String> names = namesIn(registry.scrape());
        String manual = Files.readString(Path.of("../docs/metrics.md"));
        String alerts = Files.readString(Path.of("../examples/prometheus/alerts.yml"));

        assertThat(namesIn(manual)).isEqualTo(names).containsAll(namesIn(alerts));
    }

    /** Each series and its value, from a fresh status. */
    private Map<String, Double> scrape() {
        clock.add(Duration.ofSeconds(1));
        return registry.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", 2))
                .collect(toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }

    private static Set<String> namesIn(String text) {
        return Pattern.compile("sluice_(bus|hub)_[a-z_]+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }
}
