package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import dev.sluice.contract.nats.NatsCluster;
import dev.sluice.contract.nats.NeedsNatsServer;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.Nats;
import io.nats.client.api.ClusterInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three servers, which are killed with SIGKILL. Each election takes some seconds. */
@NeedsNatsServer
@Tag("long")
@Timeout(300)
class ClusterTest implements OnNats {
    private Rig rig;
    private NatsCluster cluster;

    @BeforeEach
    void start(Rig given) {
        rig = given;
        cluster = rig.closeLater(new NatsCluster(rig.directory()));
        cluster.startAll();
    }

    @Test
    void eachServerIsKilledAndRestartedInTurnUnderLoad() {
        List<Recorder> subscribers = List.of(new Recorder(), new Recorder());
        connect().subscribe("*", subscribers.get(0));
        connect().subscribe("job/*", subscribers.get(1));
        Bus publisher = connect("queueSize=16KiB");
        var stop = new AtomicBoolean();
        var published = new AtomicInteger();
        Future<?> load = rig.run(() -> {
            while (!stop.get()) {
                publisher.publish("job/1", Payloads.numbered(published.get()));
                published.incrementAndGet();
            }
            publisher.flush();
        });

        for (int node = 0; node < 3; node++) {
            awaitTraffic(subscribers, published, load);
            cluster.kill(node);
            awaitTraffic(subscribers, published, load);
            cluster.start(node);
            cluster.awaitHealthy();
        }
        stop.set(true);

        Await.result(load);
        subscribers.forEach(each -> Expect.inOrder(each.awaitEvents(published.get()), published.get()));
    }

    @Test
    void aBridgeAndAGroupGoOnWhileEachServerIsKilledInTurn() {
        String local = "unix:" + rig.directory().resolve("bus");
        rig.closeLater(Hub.bind(local));
        Bus agent = rig.closeLater(Bus.connect(local));
        var subscriber = new Recorder();
        var members = new Recorder();
        connect().subscribe("job/*", subscriber);
        connect().join(GroupFixtures.WORKERS, GroupFixtures.JOBS, members);
        connect().join(GroupFixtures.WORKERS, GroupFixtures.JOBS, members);
        agent.bridgeTo(connect(), BridgeOptions.of("web01", "job/*"));
        int each = 600;

        for (int node = 0; node < 3; node++) {
            int end = (node + 1) * each;
            GroupFixtures.publishJobs(agent, node * each, end);
            subscriber.awaitEvents(node * each + 100);
            cluster.kill(node);
            subscriber.awaitEvents(end);
            Await.until(
                    "the group has had every event",
                    () -> Set.copyOf(GroupFixtures.numbers(members)).size() == end);
            restartWithGroup(node);
        }

        Expect.inOrder(subscriber.events(), 3 * each);
        assertThat(subscriber.gaps()).isEmpty();
        assertThat(members.gaps()).isEmpty();
    }

    @Test
    void aGroupThatWasMadeWhileAServerWasDownOutlivesAnother() {
        Bus bus = connect();
        var member = new Recorder();
        connect().join(Membership.of("earlier"), GroupFixtures.JOBS, event -> {});
        cluster.awaitHealthy();
        cluster.kill(0);
        connect().join(GroupFixtures.WORKERS, GroupFixtures.JOBS, member);
        // A deletion makes the servers compact their log, so that the one that is down has to catch up from a snapshot.
        bus.deleteGroup("earlier");

        restartWithGroup(0);
        cluster.kill(1);

        GroupFixtures.publishJobs(connect("publishTimeout=30s"), 0, 1);
        member.awaitEvents(1);
        assertThat(member.gaps()).isEmpty();
    }

    @Test
    void aStoredCursorResumesAfterTheWholeClusterHasRestarted() {
        String cursor;
        try (Bus bus = connect()) {
            Inbox inbox = bus.inbox("job/*");
            WithServer.publish(bus, "job/1", 0, 10, 40);
            cursor = Stream.generate(() -> Await.event(inbox))
                    .limit(4)
                    .toList()
                    .get(3)
                    .cursor();
        }

        IntStream.range(0, 3).forEach(cluster::kill);
        cluster.startAll();

        Bus bus = connect();
        Inbox resumed = bus.inbox(SubscribeOptions.of("job/*").after(cursor));
        WithServer.publish(bus, "job/1", 10, 12, 40);
        for (long number = 4; number < 12; number++) {
            assertThat(WithServer.nextNumber(resumed)).isEqualTo(number);
        }
    }

    @Test
    void withoutAQuorumPublishesWaitAndFailAndThenItHeals() {
        var received = new Recorder();
        connect().subscribe("*", received);
        Bus bus = connect("queueSize=64KiB", "publishTimeout=1s");
        cluster.awaitHealthy();

        cluster.kill(0);
        cluster.kill(1);

        int taken = 0;
        while (bus.tryPublish("a", Payloads.sized(taken, 1024))) {
            assertThat(++taken).isLessThanOrEqualTo(64);
        }
        Expect.failure(Reason.QUEUE_FULL, () -> bus.publish("a", Payloads.sized(-1, 1024)));
        Await.until(
                "the timeout names the cause",
                () -> Expect.failure(Reason.TIMEOUT, bus::flush).getMessage().contains("majority"));

        cluster.start(0);
        cluster.start(1);

        bus.flush(Duration.ofMinutes(2));
        Expect.inOrder(received.awaitEvents(taken), taken);
    }

    private Bus connect(String... settings) {
        return rig.connect(
                cluster.address() + "?stream=fleet&replicas=3&connectTimeout=1m", rig.clientOptions(settings));
    }

    /** Starts a server, and waits until it has its copy of the group, which its health check may not cover. */
    private void restartWithGroup(int node) {
        long start = System.nanoTime();
        cluster.start(node);
        cluster.awaitHealthy();
        try (Connection plain = Nats.connect(io.nats.client.Options.builder()
                .servers(cluster.address().substring("nats://".length()).split(","))
                .connectionTimeout(Await.PATIENCE)
                .build())) {
            Await.until("every server has a copy of the group", () -> replicasHeardSince(plain, start) == 2);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static long replicasHeardSince(Connection plain, long startNanos) {
        Duration since = Duration.ofNanos(System.nanoTime() - startNanos);
        try {
            ClusterInfo info = plain.jetStreamManagement()
                    .getConsumerInfo("fleet", "sluice-group-workers")
                    .getClusterInfo();
            return Stream.ofNullable(info)
                    .flatMap(each -> Stream.ofNullable(each.getReplicas()))
                    .flatMap(List::stream)
                    .filter(replica ->
                            replica.isCurrent() && replica.getActive().compareTo(since) < 0)
                    .count();
        } catch (IOException | JetStreamApiException noLeaderYet) {
            return 0;
        }
    }

    /** Waits until everyone has events that were published after this call. */
    private static void awaitTraffic(List<Recorder> subscribers, AtomicInteger published, Future<?> load) {
        int target = published.get() + 500;
        Await.until("the publisher goes on", () -> published.get() >= target || load.isDone());
        assertThat(load).isNotDone();
        subscribers.forEach(each -> each.awaitEvents(target));
    }
}
