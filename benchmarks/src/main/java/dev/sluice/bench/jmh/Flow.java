package dev.sluice.bench.jmh;

import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.Tags;
import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;

/** Drives events through a contender to its subscribers, the same way for all. The publishing thread owns it. */
final class Flow {
    /** The bytes that may be on their way. A bus without flow control would otherwise queue or drop without end. */
    private static final long WINDOW = Long.getLong("sluice.bench.window", 8L << 20);

    /** The bytes published between two looks at the subscribers' counters, which live in another core's cache. */
    private static final int BURST = 16 * 1024;

    private final Contender contender;
    private final Tags tags;
    private final Tally[] tallies;
    private Load load = Load.encoded(128);
    private long window;
    private int burst;
    private int mark;
    private long sent;

    Flow(Contender contender, int subscribers) throws Exception {
        this(contender, "job", subscribers);
    }

    Flow(Contender contender, String family, int subscribers) throws Exception {
        this.contender = contender;
        tags = new Tags(family, contender.separator());
        tallies = new Tally[subscribers];
        for (int i = 0; i < subscribers; i++) {
            tallies[i] = new Tally((tag, payload) -> {});
            contender.subscribe(family, tallies[i]);
        }
    }

    /** Sets what to send from now on, and what each receiver does first. Nothing may be on its way. */
    void use(Load load, Runnable onArrival) {
        this.load = load;
        int bytes = Tags.LENGTH + load.size();
        window = Math.max(2, WINDOW / bytes);
        burst = Math.max(1, BURST / bytes);
        mark = 0;
        for (Tally tally : tallies) {
            tally.checkWith(new Check(load, sent, onArrival));
        }
    }

    /** Publishes flat out until that time, waits until all has arrived, and returns the number of deliveries. */
    long flood(long endNanos) throws IOException {
        long before = sent;
        do {
            for (int i = 0; i < burst; i++) {
                publish();
            }
            if (sent - slowest() >= window) {
                contender.push();
                for (Tally tally : tallies) {
                    tally.await(sent - window / 2);
                }
            }
        } while (System.nanoTime() - endNanos < 0);
        drain();
        return (sent - before) * tallies.length;
    }

    /** Publishes each event when it is due, and waits until all have arrived. */
    void follow(Timetable timetable) throws IOException {
        for (int event = 0; event < timetable.events(); event++) {
            timetable.await(event);
            publish();
            contender.push();
        }
        drain();
    }

    void publish() throws IOException {
        load.source().publish(contender, tags.next(), mark);
        mark = next(mark);
        sent++;
    }

    /** Waits until every subscriber has every event. */
    void drain() throws IOException {
        contender.push();
        for (Tally tally : tallies) {
            tally.awaitAll(sent);
        }
    }

    /** Waits until the hub has acknowledged every event. */
    void awaitAcknowledged() throws IOException {
        contender.push();
        contender.awaitAcknowledged();
    }

    private long slowest() {
        long arrived = sent;
        for (Tally tally : tallies) {
            arrived = Math.min(arrived, tally.count());
        }
        return arrived;
    }

    private static int next(int mark) {
        return mark + 1 == Load.MARKS ? 0 : mark + 1;
    }

    private static final class Check implements BiConsumer<String, Payload> {
        private final int size;
        private final ToIntFunction<Payload> markReader;
        private final Runnable onArrival;
        private long number;
        private int expected;

        Check(Load load, long firstNumber, Runnable onArrival) {
            number = firstNumber;
            size = load.size();
            markReader = load.markReaders().get();
            this.onArrival = onArrival;
        }

        @Override
        public void accept(String tag, Payload payload) {
            onArrival.run();
            if (payload.size() != size) {
                throw new IllegalStateException("it has " + payload.size() + " bytes, not " + size);
            }
            int mark = markReader.applyAsInt(payload);
            if (mark != expected) {
                throw new IllegalStateException("it has the mark " + mark + ", not " + expected);
            }
            Tags.check(tag, number++);
            expected = next(expected);
        }
    }
}
