package dev.sluice.core.hub.ingest;

import dev.sluice.SluiceException.Reason;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.store.StateKey;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Publishers' sessions as the store keeps them. docs/storage.md gives the layout, which every later version must read. */
final class SessionRecords {
    /** Stands for the time of leaving while a session has a connection. */
    static final long CONNECTED = Long.MAX_VALUE;

    private static final int OWNER_FIELDS = 4 * Long.BYTES;
    private static final byte DENIED = 1;
    private static final byte TOO_LARGE = 2;

    private final Journal journal;

    SessionRecords(Journal journal) {
        this.journal = journal;
    }

    /** Saves whose a session is, and when its connection ended. */
    void saveOwner(PublisherSession session, long leftMillis) {
        byte[] who = session.client.who().getBytes(StandardCharsets.UTF_8);
        ByteBuffer value = ByteBuffer.allocate(OWNER_FIELDS + Short.BYTES + who.length)
                .putLong(leftMillis)
                .putLong(session.epoch)
                .putLong(session.client.id().getMostSignificantBits())
                .putLong(session.client.id().getLeastSignificantBits())
                .putShort((short) who.length)
                .put(who);
        journal.put(new StateKey(StateKey.SESSION, session.id, 0), value.array());
    }

    /** Saves a session's counts as they will be at the next commit. */
    void saveCountSoon(PublisherSession session) {
        journal.beforeCommit(() -> {
            ByteBuffer value =
                    ByteBuffer.allocate(2 * Long.BYTES).putLong(session.taken()).putLong(session.forgottenThrough());
            journal.put(new StateKey(StateKey.TAKEN, session.id, 0), value.array());
            session.onCountSaved();
        });
    }

    void saveRefusal(PublisherSession session, long number, Reason reason) {
        byte[] value = {reason == Reason.TOO_LARGE ? TOO_LARGE : DENIED};
        journal.put(new StateKey(StateKey.REFUSAL, session.id, number), value);
    }

    void deleteRefusal(PublisherSession session, long number) {
        journal.put(new StateKey(StateKey.REFUSAL, session.id, number), Journal.DELETED);
    }

    /** Deletes all of a session, after any saving of its counts that is still due. */
    void delete(PublisherSession session) {
        journal.beforeCommit(() -> {
            journal.put(new StateKey(StateKey.SESSION, session.id, 0), Journal.DELETED);
            journal.put(new StateKey(StateKey.TAKEN, session.id, 0), Journal.DELETED);
            for (int i = 0; i < session.rememberedRefusals(); i++) {
                deleteRefusal(session, session.refusedNumber(i));
            }
        });
    }

    /** The sessions that earlier runs left, in the order in which they lost their connections. */
    List<PublisherSession> recover(long nowMillis) {
        var byId = new HashMap<Long, PublisherSession>();
        var owners = new ArrayList<Owner>();
        var details = new TreeMap<StateKey, byte[]>(Comparator.comparingLong(StateKey::item)
                .thenComparingLong(StateKey::id)
                .thenComparingInt(StateKey::kind));
        journal.recovered().forEach((key, value) -> {
            if (key.kind() == StateKey.SESSION) {
                Owner owner = readOwner(key.id(), ByteBuffer.wrap(value));
                owners.add(owner);
                byId.put(key.id(), owner.session);
            } else if (key.kind() == StateKey.TAKEN || key.kind() == StateKey.REFUSAL) {
                details.put(key, value);
            }
        });
        details.forEach((key, value) -> restore(byId, key, ByteBuffer.wrap(value)));
        owners.sort(Comparator.comparingLong(Owner::leftMillis));
        owners.stream().filter(owner -> owner.leftMillis == CONNECTED).forEach(o -> saveOwner(o.session, nowMillis));
        return owners.stream().map(Owner::session).toList();
    }

    private Owner readOwner(long id, ByteBuffer in) {
        long leftMillis = in.getLong();
        long epoch = in.getLong();
        var clientId = new UUID(in.getLong(), in.getLong());
        byte[] who = new byte[in.getShort()];
        in.get(who);
        var client = new ClientIdentity.Key(new String(who, StandardCharsets.UTF_8), clientId);
        return new Owner(new PublisherSession(this, epoch, id, client), leftMillis);
    }

    /** After damage the store drops who owns the sessions, and their other records are then of no use. */
    private void restore(Map<Long, PublisherSession> byId, StateKey key, ByteBuffer in) {
        PublisherSession session = byId.get(key.id());
        if (session == null) {
            journal.put(key, Journal.DELETED);
        } else if (key.kind() == StateKey.TAKEN) {
            session.restore(in.getLong(), in.getLong());
        } else {
            session.addRefusal(key.item(), in.get() == TOO_LARGE ? Reason.TOO_LARGE : Reason.DENIED);
        }
    }

    private record Owner(PublisherSession session, long leftMillis) {}
}
