package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.contender.JetStreamServers;
import dev.sluice.bench.jmh.Load;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Table;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.NUID;
import io.nats.client.Nats;
import io.nats.client.PublishOptions;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.OrderedConsumerConfiguration;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Sluice on {@code nats://} beside plain jnats with the same guarantees: each event has a message id and is acknowledged
 * before the next is sent, and the subscriber gets them in order. Both use one stream through one server, and take turns.
 */
final class OnJetStream {
    private static final String STREAM = "bench";
    private static final int WARM_UP_ROUNDS = 3;

    private final Scale scale;
    private final Table table;
    private final String servers;
    private final Side sluice;
    private final Side plain;

    /** One of the two clients. */
    private interface Side {
        /** Returns when all are acknowledged. */
        void publish(byte[] payload, int events) throws Exception;

        /** Subscribes at the oldest event or at the present. */
        AutoCloseable subscribe(boolean fromStart, Runnable onEvent) throws Exception;
    }

    /** One side's turn, which returns its events a second. */
    private interface Turn {
        double run(Side side) throws Exception;
    }

    private OnJetStream(Scale scale, Table table, Resources owner, int nodes) throws Exception {
        this.scale = scale;
        this.table = table;
        this.servers = nodes == 1 ? "1 server, " : nodes + " servers, ";
        String address = JetStreamServers.start(owner, nodes);
        String settings = "?connectTimeout=1m&publishTimeout=1m&stream=" + STREAM + "&replicas=" + nodes;
        this.sluice = sluice(owner.add(Bus.connect(address + settings)), owner.add(Bus.connect(address + settings)));
        this.plain = plain(owner.add(Nats.connect(address)).jetStream(), owner.add(Nats.connect(address)));
    }

    static Table measure(Scale scale) throws Exception {
        var table = new Table("Events a second, median (range)", "Sluice", "Plain jnats", "Median ratio");
        for (int nodes : scale.pick(List.of(1, 3), List.of(1))) {
            try (var resources = new Resources()) {
                new OnJetStream(scale, table, resources, nodes).run(scale.pick(6000, 30) / nodes);
            }
        }
        return table;
    }

    private void run(int events) throws Exception {
        int turns = compare("128 B, published and received", side -> flow(side, 128, events));
        compare("128 B, replayed", side -> replay(side, turns * events));
        compare("64 KiB, published and received", side -> flow(side, 64 << 10, events / 5));
    }

    /** Adds a row, and returns how many turns the two sides have taken together. */
    private int compare(String name, Turn turn) throws Exception {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        List<Double> ratios = new ArrayList<>();
        int turns = 0;
        for (int round = -scale.pick(WARM_UP_ROUNDS, 0); round < scale.pick(10, 1); round++) {
            boolean oursFirst = round % 2 == 0;
            double first = turn.run(oursFirst ? sluice : plain);
            double second = turn.run(oursFirst ? plain : sluice);
            turns += 2;
            if (round >= 0) {
                ours.add(oursFirst ? first : second);
                theirs.add(oursFirst ? second : first);
                ratios.add(oursFirst ? first / second : second / first);
            }
        }
        table.add(
                servers + name,
                Row.of(name, "sluice", ours, "").withRange(),
                Row.of(name, "jnats", theirs, "").withRange(),
                Table.decimal(Row.of(name, "ratio", ratios, "").median()));
        return turns;
    }

    private static double flow(Side side, int size, int events) throws Exception {
        byte[] payload = Load.payload(size, 0);
        var missing = new CountDownLatch(events);
        try (var resources = new Resources()) {
            resources.add(side.subscribe(false, missing::countDown));
            long start = System.nanoTime();
            side.publish(payload, events);
            return rate(missing, events, start);
        }
    }

    private static double replay(Side side, int events) throws Exception {
        var missing = new CountDownLatch(events);
        try (var resources = new Resources()) {
            long start = System.nanoTime();
            resources.add(side.subscribe(true, missing::countDown));
            return rate(missing, events, start);
        }
    }

    private static double rate(CountDownLatch missing, int events, long start)
            throws IOException, InterruptedException {
        if (!missing.await(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("the subscriber did not get all of " + events + " events");
        }
        return events * 1e9 / (double) (System.nanoTime() - start);
    }

    private static Side sluice(Bus publisher, Bus subscriber) {
        return new Side() {
            @Override
            public void publish(byte[] payload, int events) {
                for (int i = 0; i < events; i++) {
                    publisher.publish("job/ret", Payload.wrap(payload));
                }
                publisher.flush();
            }

            @Override
            public AutoCloseable subscribe(boolean fromStart, Runnable onEvent) {
                SubscribeOptions jobs = SubscribeOptions.of("job/*");
                return subscriber.subscribe(fromStart ? jobs.fromStart() : jobs, event -> onEvent.run());
            }
        };
    }

    private static Side plain(JetStream publisher, Connection subscriber) {
        return new Side() {
            @Override
            public void publish(byte[] payload, int events) throws Exception {
                for (int i = 0; i < events; i++) {
                    PublishOptions id = PublishOptions.builder()
                            .messageId(NUID.nextGlobal())
                            .build();
                    publisher.publish(STREAM + ".job.ret", payload, id);
                }
            }

            @Override
            public AutoCloseable subscribe(boolean fromStart, Runnable onEvent) throws Exception {
                return subscriber
                        .getStreamContext(STREAM)
                        .createOrderedConsumer(new OrderedConsumerConfiguration()
                                .filterSubject(STREAM + ".job.>")
                                .deliverPolicy(fromStart ? DeliverPolicy.All : DeliverPolicy.New))
                        .consume(message -> onEvent.run());
            }
        };
    }
}
