package dev.sluice.core.session;

import dev.sluice.Presence;
import dev.sluice.SluiceException;
import dev.sluice.client.PresenceWatch;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.PresenceFrames;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's watches of presence, across cuts. It belongs to the reader loop. */
final class OwnWatches {
    private static final int MAX_SNAPSHOT = 1 << 20;

    private final Map<Integer, PresenceWatch> byId = new LinkedHashMap<>();

    /** The snapshots that are arriving. */
    private final Map<Integer, List<Presence>> snapshots = new HashMap<>();

    private @Nullable SubscribeLink connection;
    private boolean supported;
    private @Nullable SluiceException denial;
    private int lastId;

    void add(PresenceWatch watch) {
        byId.put(++lastId, watch);
        open(lastId, watch);
    }

    void remove(PresenceWatch watch) {
        for (int id : List.copyOf(byId.keySet())) {
            if (byId.remove(id, watch)) {
                snapshots.remove(id);
                if (connection != null && supported) {
                    connection.send(new Message.Brief(PresenceFrames.UNWATCH, id));
                }
            }
        }
    }

    void attach(SubscribeLink link, Greetings.Welcome welcome) {
        connection = link;
        supported = Features.has(welcome.features(), Features.PRESENCE);
        denial = null;
        byId.forEach(this::open);
    }

    void detach() {
        connection = null;
        snapshots.clear();
    }

    /** Fails every watch, now and later; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = reason;
        if (reason != null) {
            byId.forEach(this::open);
        }
    }

    void onMessage(int type, ByteBuffer body) {
        if (type == PresenceFrames.NOT_WATCHING) {
            CallFrames.Failure refusal = CallFrames.Failure.read(type, body);
            with((int) refusal.id(), watch -> watch.fail(refusal.reason()));
        } else if (type == PresenceFrames.SNAPSHOT) {
            int id = body.getInt();
            with(id, watch -> watch.onSnapshot(Objects.requireNonNullElse(snapshots.remove(id), List.of())));
        } else {
            PresenceFrames.Entry entry = PresenceFrames.Entry.read(type, body);
            with(entry.watch(), watch -> onEntry(watch, entry));
        }
    }

    private void onEntry(PresenceWatch watch, PresenceFrames.Entry entry) {
        switch (entry.type()) {
            case PresenceFrames.JOIN -> watch.onJoin(entry.client());
            case PresenceFrames.LEAVE -> watch.onLeave(entry.client(), entry.how());
            default -> {
                List<Presence> snapshot = snapshots.computeIfAbsent(entry.watch(), id -> new ArrayList<>());
                if (snapshot.size() == MAX_SNAPSHOT) {
                    throw Wire.violation("the hub claims that over " + MAX_SNAPSHOT + " clients are present");
                }
                snapshot.add(entry.client());
            }
        }
    }

    private void open(int id, PresenceWatch watch) {
        if (denial != null) {
            watch.fail(denial);
        } else if (connection != null && !supported) {
            watch.fail(Features.missing("presence"));
        } else if (connection != null) {
            connection.send(new Message.Brief(PresenceFrames.WATCH, id));
        }
    }

    private void with(int id, Consumer<PresenceWatch> action) {
        PresenceWatch watch = byId.get(id);
        if (watch != null) {
            action.accept(watch);
        }
    }
}
