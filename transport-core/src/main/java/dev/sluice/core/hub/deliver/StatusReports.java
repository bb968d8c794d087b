package dev.sluice.core.hub.deliver;

import dev.sluice.Status;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.hub.shared.Refusals;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.StatusCodec;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Answers requests for the status. One status is gathered at a time, over several passes if it is large, and serves all
 * who asked before it was begun. A worker encodes it for each of them in turn.
 */
final class StatusReports {
    private static final int PART_BYTES = Wire.MAX_CONTROL_FRAME - 2;

    /** A status can be large, so only a few may wait for their readers. */
    private static final int MAX_UNREAD = 8;

    private final HubContext hub;
    private final Parts parts;
    private final Subscribers subscribers;
    private final Groups groups;
    private final Executor workers;
    private final List<CompletableFuture<Status>> futures = new ArrayList<>();
    private final Set<SubscriberConnection> asking = new LinkedHashSet<>();
    private final Set<SubscriberConnection> beingAnswered = new LinkedHashSet<>();
    private final Set<SubscriberConnection> unread = new LinkedHashSet<>();
    private boolean busy;

    StatusReports(HubContext hub, Parts parts, Subscribers subscribers, Groups groups, Executor workers) {
        this.hub = hub;
        this.parts = parts;
        this.subscribers = subscribers;
        this.groups = groups;
        this.workers = workers;
    }

    void ask(CompletableFuture<Status> answer) {
        futures.add(answer);
        begin();
    }

    /** Does nothing for a connection that is being answered already. */
    void ask(SubscriberConnection connection) {
        if (!beingAnswered.contains(connection)) {
            asking.add(connection);
            begin();
        }
    }

    /** Is told that a connection has no answer lying unread. */
    void onRead(SubscriberConnection connection) {
        unread.remove(connection);
    }

    private void begin() {
        if (busy || (futures.isEmpty() && asking.isEmpty())) {
            return;
        }
        busy = true;
        List<CompletableFuture<Status>> local = List.copyOf(futures);
        futures.clear();
        beingAnswered.addAll(asking);
        asking.clear();
        parts.router()
                .afterRouting(() -> new StatusSnapshot(hub, parts).gather(subscribers.all(), groups.all(), snapshot -> {
                    local.forEach(answer -> answer.complete(snapshot.statusFor(null)));
                    answerNext(snapshot);
                }));
        parts.scheduler().wake();
    }

    private void answerNext(StatusSnapshot snapshot) {
        while (!beingAnswered.isEmpty()) {
            SubscriberConnection connection = beingAnswered.iterator().next();
            if (!connection.isEnded() && !connection.refusesStatus()) {
                ClientIdentity.Key asker = connection.key();
                workers.execute(() -> encode(snapshot, asker, connection));
                return;
            }
            finish(connection);
        }
        busy = false;
        begin();
    }

    /** Runs on a worker. Whatever goes wrong there is thrown on the loop, which ends the hub loudly. */
    private void encode(StatusSnapshot snapshot, ClientIdentity.Key asker, SubscriberConnection connection) {
        CompletableFuture<byte[]> bytes =
                CompletableFuture.supplyAsync(() -> StatusCodec.encode(snapshot.statusFor(asker)), Runnable::run);
        parts.loop().execute(() -> send(ByteBuffer.wrap(bytes.join()), connection, snapshot));
    }

    private void send(ByteBuffer bytes, SubscriberConnection connection, StatusSnapshot snapshot) {
        parts.scheduler().start(slice -> {
            int length = Math.min(PART_BYTES, bytes.remaining());
            ByteBuffer part = bytes.slice(bytes.position(), length);
            bytes.position(bytes.position() + length);
            slice.spend(length);
            connection.send(new Replies.StatusPart(!bytes.hasRemaining(), part));
            if (bytes.hasRemaining() && !connection.isEnded()) {
                return true;
            }
            limitUnread(connection);
            finish(connection);
            answerNext(snapshot);
            return false;
        });
    }

    private void limitUnread(SubscriberConnection connection) {
        if (!connection.isEnded() && connection.backlog() > 2 * Loop.BATCH_BYTES) {
            unread.add(connection);
            if (unread.size() > MAX_UNREAD) {
                unread.iterator().next().sayBye(Refusals.unreadStatus(), 0);
            }
        }
    }

    private void finish(SubscriberConnection connection) {
        beingAnswered.remove(connection);
        if (!connection.isEnded()) {
            connection.onStatusAnswered();
        }
    }
}
