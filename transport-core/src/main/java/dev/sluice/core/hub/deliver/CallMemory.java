package dev.sluice.core.hub.deliver;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Bounds the payloads of requests and replies in the hub's heap. A small one comes unasked, and is refused if too many
 * wait for full sockets. A large one waits at its sender until the hub has room for all of it.
 */
final class CallMemory {
    private static final long SMALL_BYTES = 16 << 20;
    private static final long LARGE_BYTES = 16 << 20;

    /** What the large payloads from and to one client may take. */
    private static final long CLIENT_BYTES = 4 << 20;

    /** What the large requests that one server has not answered may take in that server's memory. */
    private static final long UNANSWERED_BYTES = 16 << 20;

    private final Scheduler scheduler;
    private final BiConsumer<Call, SluiceException> fail;
    private final long largeLimit;
    private final Duration patience;
    private final Alarm stallCheck;
    private final Set<Call> waiting = new LinkedHashSet<>();

    /** The calls whose large payloads have room, each with its client's progress at the last check. */
    private final Map<Call, Long> granted = new LinkedHashMap<>();

    private long small;
    private long large;
    private boolean scheduled;

    CallMemory(HubConfig config, Parts parts, BiConsumer<Call, SluiceException> fail) {
        this.scheduler = parts.scheduler();
        this.fail = fail;
        this.largeLimit = Math.max(LARGE_BYTES, 2L * config.maxEventSize());
        this.patience = config.connectTimeout();
        this.stallCheck = new Alarm(parts.loop(), this::failStalled);
    }

    /** Takes a call's next payload. False means that it is small and there is no room for it. */
    boolean take(Call call, CallBody body) {
        if (body.isChunked()) {
            waiting.add(call);
            schedule();
        } else if (small >= SMALL_BYTES && call.target().isBehind()) {
            return false;
        } else {
            small += body.size();
        }
        call.body = body;
        return true;
    }

    /** Lets go of a call's payload, if it has one. */
    void release(Call call) {
        CallBody body = call.body;
        call.body = null;
        if (body != null && !body.isChunked()) {
            small -= body.size();
        } else if (body != null && !waiting.remove(call)) {
            granted.remove(call);
            charge(call, -body.size());
            schedule();
        }
    }

    /** Is told that a call no longer counts against its server. */
    void onAnswered(Call call) {
        if (call.load > 0) {
            call.server.account.unanswered[call.nested ? 1 : 0] -= call.load;
            call.load = 0;
            schedule();
        }
    }

    private void schedule() {
        if (!scheduled && !waiting.isEmpty()) {
            scheduled = true;
            scheduler.start(this::grantWaiting);
        }
    }

    /** Grants in order, but passes over the calls of clients that have their share. */
    private boolean grantWaiting(Slice slice) {
        for (Call call : waiting) {
            slice.spend(Long.BYTES);
            if (large >= largeLimit) {
                break;
            }
            if (hasShare(call)) {
                grant(call, slice);
                return true;
            }
        }
        scheduled = false;
        if (!waiting.isEmpty()) {
            stallCheck.ensure(patience.toNanos());
        }
        return false;
    }

    private static boolean hasShare(Call call) {
        return call.requester.account.large < CLIENT_BYTES
                && call.server.account.large < CLIENT_BYTES
                && (call.isReply() || call.server.account.unanswered[call.nested ? 1 : 0] < UNANSWERED_BYTES);
    }

    private void grant(Call call, Slice slice) {
        CallBody body = Objects.requireNonNull(call.body);
        slice.spend(Scheduler.WRITE_TURN_COST + body.size() / Long.BYTES);
        if (!body.allocate()) {
            fail.accept(call, CallErrors.noHeap(call, body.size()));
            return;
        }
        waiting.remove(call);
        granted.put(call, -1L);
        charge(call, body.size());
        if (!call.isReply()) {
            call.load = body.size();
            call.server.account.unanswered[call.nested ? 1 : 0] += call.load;
        }
        call.source().send(new CallFrames.Notice(CallFrames.CONTINUE, call.isReply() ? call.number : call.id));
    }

    private void charge(Call call, int bytes) {
        large += bytes;
        call.requester.account.large += bytes;
        call.server.account.large += bytes;
    }

    /** While others wait, a payload loses its room if the client that should move it has not since the last check. */
    private void failStalled() {
        if (waiting.isEmpty()) {
            return;
        }
        for (Call call : List.copyOf(granted.keySet())) {
            long progress = call.isArriving() ? 2 * call.source().account.chunks : 2 * call.target().account.writes + 1;
            if (Objects.equals(granted.put(call, progress), progress)) {
                fail.accept(call, CallErrors.stalled(call, patience));
            }
        }
        stallCheck.ensure(patience.toNanos());
    }

    /** What one client takes, and how far it has come. */
    static final class Account {
        /** Nested requests are counted apart, in the second place, since the others may be waiting for them. */
        private final long[] unanswered = new long[2];

        private long large;
        private long chunks;
        private long writes;

        void onChunk() {
            chunks++;
        }

        void onWritten() {
            writes++;
        }
    }
}
