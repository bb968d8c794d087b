package dev.sluice.bench.measure;

import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.bench.race.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** Counts the results of {@link FleetSoak}: sent by the agents, arrived at the master, and handled by the workers. Thread-safe. */
final class SoakTally implements Handler {
    private final Path handledFile;

    /** For each agent, the number of the result that must arrive next. */
    private final long[] due;

    private long sent;
    private long arrived;
    private long misplaced;
    private long gaps;
    private long handled;
    private long repeated;

    SoakTally(int agents, Path directory) {
        this.handledFile = directory.resolve(SoakProcess.HANDLED);
        this.due = new long[agents];
    }

    /** Is told how many results each agent has published. */
    synchronized void onSent(int each) {
        sent = (long) each * due.length;
    }

    @Override
    public synchronized void onEvent(Event result) {
        int agent = (int) result.data().getLong("agent");
        long number = result.data().getLong("n");
        arrived++;
        misplaced += number == due[agent] ? 0 : 1;
        due[agent] = number + 1;
    }

    @Override
    public synchronized void onGap(Gap gap) {
        gaps++;
    }

    /** Reads what the workers have handled, and says whether that is everything. */
    synchronized boolean isComplete() throws IOException {
        ByteBuffer records = ByteBuffer.wrap(Files.readAllBytes(handledFile));
        var seen = new BitSet();
        long all = 0;
        for (; records.remaining() >= 2 * Integer.BYTES; all++) {
            seen.set(records.getInt() + records.getInt() * due.length);
        }
        handled = seen.cardinality();
        repeated = all - handled;
        return handled == sent && arrived >= sent;
    }

    /** Adds the counts to a table, and throws if they break a promise. */
    synchronized void report(Table table) throws IOException {
        boolean complete = isComplete();
        table.add("Events sent", Long.toString(sent));
        table.add("Arrived at the master", Long.toString(arrived));
        table.add("Arrived twice or out of order", Long.toString(misplaced));
        table.add("Gaps", Long.toString(gaps));
        table.add("Handled by the workers", Long.toString(handled));
        table.add("Handled again after a kill", Long.toString(repeated));
        table.add("Lost", Long.toString(sent - handled));
        if (!complete || misplaced > 0 || gaps > 0) {
            throw new IOException("the results do not add up: " + table);
        }
    }
}
