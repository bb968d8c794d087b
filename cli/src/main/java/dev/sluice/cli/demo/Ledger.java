package dev.sluice.cli.demo;

import dev.sluice.Delivery;
import dev.sluice.Event;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Accounts for each block's result: when it reaches the master's hub, and when a worker has checked it. */
final class Ledger {
    private final BitSet arrived = new BitSet();
    private final BitSet checked = new BitSet();
    private final Map<String, Integer> resultsByTag = new TreeMap<>();
    private final Map<String, Integer> checksByWorker = new TreeMap<>();
    private String lastWorker = "";
    private int wrong;
    private int gaps;

    void add(Delivery delivery) {
        if (!(delivery instanceof Event event)) {
            gaps++;
        } else if (event.data().containsKey("worker")) {
            checked.set((int) event.data().getLong("block"));
            lastWorker = event.data().getString("worker");
            checksByWorker.merge(lastWorker, 1, Integer::sum);
            wrong += Boolean.TRUE.equals(event.data().get("right")) ? 0 : 1;
        } else {
            arrived.set((int) event.data().getLong("block"));
            resultsByTag.merge(event.tag(), 1, Integer::sum);
        }
    }

    boolean hasArrived(int block) {
        return arrived.get(block);
    }

    /** How many blocks have been checked at least once. */
    int checked() {
        return checked.cardinality();
    }

    /** The worker that checked a block last. */
    String lastWorker() {
        return lastWorker;
    }

    /** Whether no result came twice, none was wrong, and no gap was reported. */
    boolean isClean() {
        return sum(resultsByTag) == arrived.cardinality() && wrong == 0 && gaps == 0;
    }

    void report(int sent, Consumer<String> say) {
        resultsByTag.forEach((tag, count) -> say.accept("  " + tag + ": " + count + " results"));
        checksByWorker.forEach((worker, count) -> say.accept("  " + worker + ": " + count + " checks"));
        say.accept("master: of " + sent + " results, " + arrived.cardinality() + " arrived, "
                + (sum(resultsByTag) - arrived.cardinality()) + " arrived twice, and " + (sent - arrived.cardinality())
                + " were lost; there were " + gaps + " gaps");
        say.accept("master: the workers checked " + checked() + " and found " + wrong + " wrong; they repeated "
                + (sum(checksByWorker) - checked()) + " that were in flight at a kill");
    }

    private static int sum(Map<String, Integer> counts) {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }
}
