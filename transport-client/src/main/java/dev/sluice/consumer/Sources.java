package dev.sluice.consumer;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;

/** The subscriptions that one thread or executor serves, so that a wait in one holds all of them up. Thread-safe. */
final class Sources {
    /** The values are weak too, since an open subscription refers to its executor. Its handler's state keeps them alive. */
    private static final Map<Executor, WeakReference<Sources>> BY_EXECUTOR = new WeakHashMap<>();

    private final Set<Source> members = new LinkedHashSet<>();
    private int pruneAt = 4;

    /** Those whose handlers run on a user's executor, on whichever bus. */
    static Sources of(Executor executor) {
        synchronized (BY_EXECUTOR) {
            WeakReference<Sources> known = BY_EXECUTOR.get(executor);
            Sources sources = known == null ? null : known.get();
            if (sources == null) {
                sources = new Sources();
                BY_EXECUTOR.put(executor, new WeakReference<>(sources));
            }
            return sources;
        }
    }

    /** Takes no lock, so the caller must be the only thread that adds. */
    boolean contains(Source source) {
        return members.contains(source);
    }

    synchronized void add(Source source) {
        if (members.size() >= pruneAt) {
            members.removeIf(Source::isClosed);
            pruneAt = 2 * members.size() + 4;
        }
        members.add(source);
    }

    synchronized List<Pressure> pressures() {
        var pressures = new ArrayList<Pressure>(2);
        for (Source source : members) {
            if (!source.isClosed() && !pressures.contains(source.pressure)) {
                pressures.add(source.pressure);
            }
        }
        return pressures;
    }

    synchronized List<Source> open() {
        return members.stream().filter(source -> !source.isClosed()).toList();
    }
}
