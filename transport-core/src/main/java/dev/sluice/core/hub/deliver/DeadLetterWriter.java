package dev.sluice.core.hub.deliver;

import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.core.hub.group.Item;
import dev.sluice.core.hub.shared.DeadLetter;
import dev.sluice.core.hub.shared.IngestProxy;
import dev.sluice.core.io.Loop;
import dev.sluice.runtime.RateLimitedLog;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Turns the events that have failed all their attempts into dead letters, with the groups taking turns. It copies each to
 * the heap first, since the room that the dead letters wait for may be the room of their originals.
 */
final class DeadLetterWriter {
    /** With this much in copies that wait for room, it makes no other. */
    private static final long MAX_COPIED_BYTES = 16 << 20;

    private final Parts parts;
    private final RetainedLog log;
    private final IngestProxy ingest;
    private final RateLimitedLog notices;
    private final Set<Group> waiting = new LinkedHashSet<>();
    private boolean copying;
    private long copiedBytes;

    DeadLetterWriter(Parts parts, RetainedLog log, IngestProxy ingest, RateLimitedLog notices) {
        this.parts = parts;
        this.log = log;
        this.ingest = ingest;
        this.notices = notices;
    }

    /** Is told that a group has such an event. */
    void add(Group group) {
        waiting.add(group);
        startNext();
    }

    private void startNext() {
        while (!copying && copiedBytes < MAX_COPIED_BYTES && !waiting.isEmpty()) {
            Group group = waiting.iterator().next();
            waiting.remove(group);
            Item item = group.isDeleted() ? null : group.ledger.nextDead();
            if (item != null) {
                begin(group, item);
            }
        }
    }

    private void begin(Group group, Item item) {
        String failure = " failed " + Membership.MAX_ATTEMPTS + " times in the " + group.label();
        if (!item.isEvent() || item.isDeadLetter()) {
            // Groups that fail on dead letters would otherwise feed each other for ever.
            notices.warn((item.isEvent() ? "A dead letter" : "A gap") + failure + ", which skips it: " + item.error());
            group.ledger.onCopied();
            group.ledger.onPublished(item);
            group.wake();
            return;
        }
        byte[] original;
        try {
            original = new byte[DeadLetter.OFFSET + item.size()];
        } catch (OutOfMemoryError noRoom) {
            notices.warn("An event of " + item.size() + " bytes" + failure
                    + ", and becomes a gap, since the heap has no room for its dead letter; raise -Xmx");
            group.ledger.onGone(item, Gap.Cause.UNREADABLE);
            group.wake();
            return;
        }
        notices.warn("An event" + failure + ", and becomes a dead letter");
        copying = true;
        new Copy(group, item, original, new EventBytes(log, item.key(), item.size())).resume();
    }

    /** Reads one event, and hands its dead letter to the reader loop. */
    private final class Copy {
        private final Group group;
        private final Item item;
        private final byte[] original;
        private final EventBytes bytes;

        Copy(Group group, Item item, byte[] original, EventBytes bytes) {
            this.group = group;
            this.item = item;
            this.original = original;
            this.bytes = bytes;
        }

        void resume() {
            parts.scheduler().start(this::step);
        }

        private boolean step(Slice slice) {
            if (!bytes.prepare(this::resume)) {
                Gap.Cause gone = bytes.gone();
                if (gone != null) {
                    group.ledger.onGone(item, gone);
                    finish();
                }
                return false;
            }
            int at = DeadLetter.OFFSET + bytes.done();
            ByteBuffer piece = bytes.take(Loop.BATCH_BYTES);
            slice.spend(piece.remaining() / 2);
            piece.get(original, at, piece.remaining());
            if (bytes.isFinished()) {
                copiedBytes += original.length;
                group.ledger.onCopied();
                ingest.append(DeadLetter.of(original, group.name(), item.error()), () -> parts.loop()
                        .execute(this::onPublished));
                finish();
            }
            return !bytes.isFinished();
        }

        private void onPublished() {
            copiedBytes -= original.length;
            group.ledger.onPublished(item);
            group.wake();
            startNext();
        }

        private void finish() {
            copying = false;
            group.wake();
            startNext();
        }
    }
}
