package dev.sluice.client;

import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.SluiceException;
import dev.sluice.runtime.SerialExecutor;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One watch of presence as its {@link Session} sees it. One thread at a time may call, and no method blocks. */
public final class PresenceWatch {
    private static final int MAX_QUEUED = 16_384;

    final Registration registration;
    private final ClientBus bus;
    private final PresenceListener listener;
    private final Executor calls;
    private final Queue<Notice> queued = new ArrayDeque<>();
    private final CompletableFuture<List<Presence>> first = new CompletableFuture<>();

    /** Who is present after the last change, from which a listener that has fallen behind gets its new snapshot. */
    private final Map<Long, Presence> present = new LinkedHashMap<>();

    private boolean snapshotDue;
    private boolean scheduled;

    PresenceWatch(ClientBus bus, PresenceListener listener, Executor pool) {
        this.registration = new Registration(bus, "watch of presence");
        this.bus = bus;
        this.listener = listener;
        this.calls = new SerialExecutor(pool);
    }

    /** Takes everyone who is present. This comes first, and again whenever changes may have been missed. */
    public void onSnapshot(List<Presence> clients) {
        List<Presence> copy = List.copyOf(clients);
        synchronized (this) {
            present.clear();
            copy.forEach(client -> present.put(client.id(), client));
            // A snapshot is large, so it takes the place of whatever the listener has not had.
            queued.clear();
            snapshotDue = false;
            add(() -> listener.onSnapshot(copy));
        }
        first.complete(copy);
        registration.live.complete(null);
    }

    /** Takes a join. */
    public synchronized void onJoin(Presence client) {
        present.put(client.id(), client);
        add(() -> listener.onJoin(client));
    }

    /** Takes a leave. */
    public synchronized void onLeave(Presence client, Presence.Departure how) {
        present.remove(client.id());
        add(() -> listener.onLeave(client, how));
    }

    /** Ends it, because a hub has refused it. */
    public void fail(SluiceException cause) {
        if (registration.end(cause)) {
            calls.execute(() -> registration.runAsHandler(() -> listener.onFailure(cause)));
        }
    }

    /** The first snapshot. The watch must be live. */
    List<Presence> firstSnapshot() {
        return first.join();
    }

    private void add(Notice notice) {
        if (snapshotDue || queued.size() == MAX_QUEUED) {
            queued.clear();
            snapshotDue = true;
        } else {
            queued.add(notice);
        }
        if (!scheduled) {
            scheduled = true;
            calls.execute(() -> registration.runAsHandler(this::drain));
        }
    }

    private void drain() {
        for (Notice notice = next(); notice != null; notice = next()) {
            try {
                notice.tell();
            } catch (Throwable thrown) {
                bus.log.error("A listener of presence threw", thrown);
            }
        }
    }

    private synchronized @Nullable Notice next() {
        if (snapshotDue) {
            snapshotDue = false;
            List<Presence> copy = List.copyOf(present.values());
            queued.add(() -> listener.onSnapshot(copy));
        }
        scheduled = !queued.isEmpty() && !registration.isEnded();
        return scheduled ? queued.remove() : null;
    }

    private interface Notice {
        void tell() throws Exception;
    }
}
