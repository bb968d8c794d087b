package dev.sluice.core.hub.deliver;

import dev.sluice.Presence;
import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.PresenceRegistry;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.PresenceFrames;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The watches of presence. Each has only a place in the registry's changes, so one that falls behind costs no more. */
final class PresenceWatches {
    private static final int MAX_PER_CLIENT = 64;
    private static final int WRITE_BYTES = 32 * 1024;

    private final HubContext hub;
    private final Parts parts;
    private final PresenceRegistry registry;
    private final Signal changed;
    private final Map<SubscriberConnection, Map<Integer, Watch>> watches = new LinkedHashMap<>();
    private long rulesApplied;
    private boolean waking;
    private boolean wakeAgain;

    PresenceWatches(HubContext hub, Parts parts) {
        this.hub = hub;
        this.parts = parts;
        this.registry = hub.connections().presence();
        this.changed = new Signal(parts.loop(), this::wakeAll);
    }

    /** Takes one of {@link PresenceFrames}. */
    void onMessage(SubscriberConnection connection, Subscriber subscriber, int type, ByteBuffer body) {
        int id = body.getInt();
        Map<Integer, Watch> own = watches.getOrDefault(connection, Map.of());
        if (type == PresenceFrames.UNWATCH) {
            remove(connection, id);
        } else if (type != PresenceFrames.WATCH || own.containsKey(id)) {
            throw Wire.violation("a frame of type " + type + " is for a client, or watch " + id + " is open already");
        } else if (own.size() >= MAX_PER_CLIENT) {
            refuse(
                    connection,
                    id,
                    CallErrors.tooMany("watches of presence in one client", MAX_PER_CLIENT, "close some"));
        } else {
            var watch = new Watch(connection, subscriber, id);
            watches.computeIfAbsent(connection, unused -> new LinkedHashMap<>()).put(id, watch);
            registry.setListener(changed::raise);
            watch.wake();
        }
    }

    void onDrained(SubscriberConnection connection) {
        if (!watches.isEmpty()) {
            watches.getOrDefault(connection, Map.of()).values().forEach(Watch::wake);
        }
    }

    void detach(SubscriberConnection connection) {
        List.copyOf(watches.getOrDefault(connection, Map.of()).keySet()).forEach(id -> remove(connection, id));
    }

    /** Ends the watches that new rules no longer allow. */
    void applyRules() {
        if (rulesApplied != hub.rules().version()) {
            rulesApplied = hub.rules().version();
            wakeAll();
        }
    }

    /** One round runs at a time, however quickly clients come and go. */
    private void wakeAll() {
        wakeAgain = waking;
        if (!waking) {
            waking = true;
            parts.scheduler()
                    .forEach(List.copyOf(watches.keySet()), (connection, slice) -> onDrained(connection), () -> {
                        waking = false;
                        if (wakeAgain) {
                            wakeAll();
                        }
                    });
        }
    }

    private void remove(SubscriberConnection connection, int id) {
        Map<Integer, Watch> own = watches.get(connection);
        Watch watch = own == null ? null : own.remove(id);
        if (own != null && watch != null) {
            watch.ended = true;
            if (own.isEmpty()) {
                watches.remove(connection);
            }
            if (watches.isEmpty()) {
                registry.setListener(null);
            }
        }
    }

    private static void refuse(SubscriberConnection connection, int id, SluiceException reason) {
        connection.send(new CallFrames.Failure(PresenceFrames.NOT_WATCHING, id, reason));
    }

    private final class Watch {
        private final SubscriberConnection connection;
        private final Subscriber subscriber;
        private final int id;

        /** What is left to send of a snapshot. */
        private @Nullable Iterator<PresenceRegistry.Member> snapshot;

        /** The number of the next change to send. No change has the first value, so a snapshot comes first. */
        private long next = -1;

        private boolean scheduled;
        private boolean ended;

        Watch(SubscriberConnection connection, Subscriber subscriber, int id) {
            this.connection = connection;
            this.subscriber = subscriber;
            this.id = id;
        }

        void wake() {
            if (!scheduled) {
                scheduled = true;
                parts.scheduler().start(slice -> {
                    scheduled = write(slice);
                    return scheduled;
                });
            }
        }

        /** Says whether it has more to write at once. */
        private boolean write(Slice slice) {
            if (!ended && !subscriber.access().maySeeStatus()) {
                remove(connection, id);
                refuse(connection, id, subscriber.access().denied("read the status, as presence does"));
            }
            if (ended || !connection.isWritable()) {
                return false;
            }
            ByteBuffer out = parts.loop().scratch();
            boolean more = true;
            while (more && out.position() < Math.min(WRITE_BYTES, connection.allowance())) {
                more = putNext(out, slice);
            }
            if (out.position() > 0) {
                slice.spend(Scheduler.WRITE_TURN_COST + (long) Long.BYTES * out.position());
                connection.write(out.flip());
            }
            return more;
        }

        private boolean putNext(ByteBuffer out, Slice slice) {
            if (snapshot != null && snapshot.hasNext()) {
                put(out, PresenceFrames.PRESENT, snapshot.next(), null);
            } else if (snapshot != null) {
                new Message.Brief(PresenceFrames.SNAPSHOT, id).putFrame(out);
                snapshot = null;
            } else if (next == registry.count()) {
                return false;
            } else {
                putChange(out, slice);
            }
            return true;
        }

        private void putChange(ByteBuffer out, Slice slice) {
            PresenceRegistry.Change change = registry.change(next++);
            if (change != null) {
                int type = change.how() == null ? PresenceFrames.JOIN : PresenceFrames.LEAVE;
                put(out, type, change.member(), change.how());
                return;
            }
            PresenceRegistry.Snapshot now = registry.snapshot();
            slice.spend((long) Long.BYTES * now.members().size());
            snapshot = now.members().iterator();
            next = now.next();
        }

        private void put(ByteBuffer out, int type, PresenceRegistry.Member member, Presence.@Nullable Departure how) {
            var client = new Presence(
                    member.id(), member.sender(), member.since(), member.key().equals(connection.key()));
            new PresenceFrames.Entry(type, id, client, how == null ? Presence.Departure.CUT : how).putFrame(out);
        }
    }
}
