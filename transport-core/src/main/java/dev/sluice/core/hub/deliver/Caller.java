package dev.sluice.core.hub.deliver;

import dev.sluice.core.hub.shared.Access;
import dev.sluice.core.hub.shared.ClientIdentity;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.CallQueue;
import dev.sluice.core.wire.Message;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection's part in requests, as a requester and as a server. */
final class Caller {
    private static final int WRITE_BYTES = 128 * 1024;

    final ClientIdentity identity;

    /** Its open requests, by its own ids. */
    final Map<Long, Call> made = new LinkedHashMap<>();

    /** The requests that it has been chosen for and has not answered, by the hub's ids. */
    final Map<Long, Call> taken = new LinkedHashMap<>();

    final Map<Integer, ServerTable.Entry> servers = new LinkedHashMap<>();
    final CallMemory.Account account = new CallMemory.Account();
    private final HubContext hub;
    private final Parts parts;
    private final SubscriberConnection connection;
    private final Subscriber subscriber;
    private final CallQueue queue = new CallQueue(this::onHead, this::onWritten);
    private final Consumer<Call> onWritten;
    private boolean publisher;
    private boolean scheduled;

    /** Whether its last write filled the socket, so that events have the next turn. */
    private boolean filled;

    Caller(
            HubContext hub,
            Parts parts,
            SubscriberConnection connection,
            Subscriber subscriber,
            Consumer<Call> onWritten) {
        this.hub = hub;
        this.parts = parts;
        this.connection = connection;
        this.subscriber = subscriber;
        this.identity = subscriber.identity();
        this.onWritten = onWritten;
    }

    Access access() {
        return subscriber.access();
    }

    /** File modes can let a user read a bus but not write to it, and requests must be no way around them. */
    boolean isPublisher() {
        publisher = publisher || hub.connections().presence().isPublisher(identity.key());
        return publisher;
    }

    boolean isEnded() {
        return connection.isEnded();
    }

    /** Whether its socket is full. */
    boolean isBehind() {
        return !connection.isWritable();
    }

    /** The call that an id means on this connection. */
    @Nullable
    Call call(long id) {
        return (CallFrames.isClients(id) ? made : taken).get(id);
    }

    /** Writes a small frame ahead of the queue. */
    void send(Message message) {
        connection.send(message);
    }

    void enqueue(CallFrames.Head head) {
        queue.add(head);
        schedule();
    }

    void dequeue(long id) {
        queue.remove(id);
    }

    void onDrained() {
        if (filled) {
            filled = false;
            parts.loop().execute(this::schedule);
        } else {
            schedule();
        }
    }

    private void schedule() {
        if (!scheduled && !queue.isEmpty()) {
            scheduled = true;
            parts.scheduler().start(this::write);
        }
    }

    private boolean write(Slice slice) {
        if (!isEnded() && !isBehind() && !queue.isEmpty()) {
            ByteBuffer out = parts.loop().scratch();
            queue.compose(out, Math.min(WRITE_BYTES, connection.allowance()));
            slice.spend(Scheduler.WRITE_TURN_COST + out.position());
            account.onWritten();
            connection.write(out.flip());
            filled = isBehind();
        }
        scheduled = !isEnded() && !isBehind() && !queue.isEmpty();
        return scheduled;
    }

    private void onHead(CallFrames.Head head) {
        if (head.body().isChunked()) {
            queue.addChunks(head.id(), head.body().payload());
        } else {
            onWritten(head.id());
        }
    }

    private void onWritten(long id) {
        onWritten.accept(Objects.requireNonNull(call(id)));
    }
}
