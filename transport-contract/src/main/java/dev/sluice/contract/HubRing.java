package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hubs in a ring, each flooded, and each forwarded to the next until every hub has every event. Two hubs forward both
 * ways. The forwarders start only when all the hubs have paused, so that a fast machine meets the hard case too.
 */
final class HubRing {
    /** How a forwarder gets its events. */
    enum Style {
        HANDLER,
        FLUSHING_HANDLER,
        HANDLERS_ON_ONE_THREAD,
        POLLER,
        ONE_POLLER_FOR_ALL
    }

    /** Which buses a hub's flood and forwarders use. */
    enum Wiring {
        /** One bus floods the hub, forwards from it and forwards to it. */
        ONE_BUS,
        /** One bus forwards from the hub and to it. */
        FORWARDERS_SHARE,
        /** The bus that forwards to the hub only publishes. */
        SEPARATE
    }

    private final Rig rig;
    private final Gate gate;
    private final List<Node> nodes = new ArrayList<>();
    private volatile @Nullable Exception failure;

    HubRing(Rig rig, Wiring wiring, int... logSizes) {
        this.rig = rig;
        this.gate = rig.gate();
        for (int logSize : logSizes) {
            String address = rig.freshAddress();
            Hub hub = rig.bind(address, rig.hubOptions("logSize=" + logSize, "maxEventSize=" + logSize / 4));
            Bus from = connect(address);
            var received = new Recorder();
            connect(address).subscribe("*", received);
            Bus to = wiring == Wiring.SEPARATE ? connect(address) : from;
            Bus flood = wiring == Wiring.ONE_BUS ? from : connect(address);
            nodes.add(new Node(hub, from, to, flood, received, logSize / Floods.EVENT_SIZE));
        }
    }

    /** Floods every hub, and checks that each gets all the events in order, without a hold running out. */
    void check(Style style) {
        forward(style);
        List<Future<Boolean>> floods = IntStream.range(0, nodes.size())
                .mapToObj(i -> rig.run(
                        () -> Floods.send(nodes.get(i).flood, "from/" + i, nodes.get(i).events, Floods.EVENT_SIZE)))
                .toList();
        nodes.forEach(node -> Floods.awaitPause(node.hub));
        gate.open();

        int total = nodes.stream().mapToInt(Node::events).sum();
        try {
            Await.until(
                    "every hub has every event",
                    () -> failure != null || nodes.stream().allMatch(node -> node.received.size() >= total));
        } catch (AssertionError e) {
            throw new AssertionError(
                    "of " + total + " events, the hubs got "
                            + nodes.stream().map(Node::received).toList(),
                    e);
        }
        assertThat(failure).isNull();
        floods.forEach(Await::result);
        for (Node node : nodes) {
            Map<String, List<Event>> byOrigin =
                    node.received.awaitEvents(total).stream().collect(Collectors.groupingBy(Event::tag));
            for (int i = 0; i < nodes.size(); i++) {
                Expect.inOrder(byOrigin.getOrDefault("from/" + i, List.of()), nodes.get(i).events);
            }
            assertThat(Floods.expiredHolds(node.hub)).isZero();
        }
    }

    private void forward(Style style) {
        ExecutorService oneThread = Executors.newSingleThreadExecutor();
        rig.<AutoCloseable>closeLater(oneThread::shutdownNow);
        var inboxes = new LinkedHashMap<Inbox, Handler>();
        for (int i = 0; i < nodes.size(); i++) {
            int next = (i + 1) % nodes.size();
            var options = SubscribeOptions.of("from/[!" + next + "]");
            Handler forwarder = forwarder(nodes.get(next).to, style == Style.FLUSHING_HANDLER);
            Bus from = nodes.get(i).from;
            switch (style) {
                case HANDLER, FLUSHING_HANDLER -> from.subscribe(options, forwarder);
                case HANDLERS_ON_ONE_THREAD -> from.subscribe(options.withExecutor(oneThread), forwarder);
                case POLLER -> poll(Map.of(from.inbox(options), forwarder));
                case ONE_POLLER_FOR_ALL -> inboxes.put(from.inbox(options), forwarder);
            }
        }
        if (!inboxes.isEmpty()) {
            poll(inboxes);
        }
    }

    private Handler forwarder(Bus target, boolean flushes) {
        return event -> {
            gate.pass();
            try {
                target.publish(event.tag(), event.payload());
                if (flushes) {
                    target.flush();
                }
            } catch (RuntimeException e) {
                failure = e;
            }
        };
    }

    /** Polls the inboxes in rotation, on one thread. It waits for an inbox only when a whole round has found nothing. */
    private void poll(Map<Inbox, Handler> inboxes) {
        Future<?> polling = rig.call(() -> {
            for (boolean idle = false; !Thread.currentThread().isInterrupted(); ) {
                Duration wait = idle ? Duration.ofMillis(1) : Duration.ZERO;
                idle = true;
                for (Map.Entry<Inbox, Handler> each : inboxes.entrySet()) {
                    Delivery next = each.getKey().poll(wait);
                    idle &= next == null;
                    if (next instanceof Event event) {
                        each.getValue().onEvent(event);
                    }
                }
            }
            return true;
        });
        rig.closeLater(() -> polling.cancel(true));
    }

    private Bus connect(String address) {
        return rig.connect(address, rig.clientOptions("hold=1h", "queueSize=64KiB"));
    }

    private record Node(Hub hub, Bus from, Bus to, Bus flood, Recorder received, int events) {}
}
