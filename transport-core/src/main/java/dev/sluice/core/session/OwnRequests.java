package dev.sluice.core.session;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests that a client has made and that have no answer yet. Its channel's monitor guards it. */
final class OwnRequests {
    /** The rest of the hub's limit is kept for the requests that responders make, on which these may be waiting. */
    private static final int MAX_OUTER = CallFrames.MAX_OPEN / 4;

    private final CallChannel channel;
    private final Set<Call> waiting = new LinkedHashSet<>();
    private final Set<Call> waitingNested = new LinkedHashSet<>();
    private final Map<Long, Call> open = new LinkedHashMap<>();
    private long lastId = -1;

    OwnRequests(CallChannel channel) {
        this.channel = channel;
    }

    /** Any thread may call. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
    CompletableFuture<Event> add(String tag, Payload payload, boolean nested) {
        var call = new Call(tag, payload, nested);
        call.answer.whenComplete((reply, failure) -> {
            if (failure != null) {
                withdraw(call);
            }
        });
        synchronized (channel) {
            (nested ? waitingNested : waiting).add(call);
            channel.advance();
        }
        return call.answer;
    }

    void sendWaiting() {
        sendFrom(waitingNested, CallFrames.MAX_OPEN);
        sendFrom(waiting, MAX_OUTER);
    }

    void refuseWaiting(SluiceException reason) {
        Stream.concat(waitingNested.stream(), waiting.stream())
                .toList()
                .forEach(call -> call.answer.completeExceptionally(reason));
    }

    void onCut() {
        List<Call> lost = List.copyOf(open.values());
        open.clear();
        for (Call call : lost) {
            call.answer.completeExceptionally(new SluiceException(
                    Reason.OUTCOME_UNKNOWN,
                    "the connection to the hub ended before the reply to " + Text.quote(call.tag)
                            + " came; the request may have run, and is not sent again"));
        }
    }

    @Nullable
    Payload payloadOf(long id) {
        Call call = open.get(id);
        return call == null ? null : call.payload;
    }

    void onReply(CallFrames.Reply reply) {
        Call call = open.get(reply.id());
        if (call == null) {
            return;
        }
        if (!reply.body().isChunked()) {
            complete(call, reply);
        } else if (reply.body().allocate()) {
            call.reply = reply;
        } else {
            call.answer.completeExceptionally(new SluiceException(
                    Reason.LIMIT,
                    "this client's heap has no room for the " + reply.body().size() + " bytes of the reply to "
                            + Text.quote(call.tag) + "; the request has run; ask for less, or raise -Xmx"));
        }
    }

    void onChunk(long id, ByteBuffer chunk) {
        Call call = open.get(id);
        if (call != null && call.reply != null && call.reply.body().append(chunk)) {
            complete(call, call.reply);
        }
    }

    void onFailure(CallFrames.Failure failure) {
        Call call = open.get(failure.id());
        if (call != null) {
            forget(call);
            call.answer.completeExceptionally(failure.reason());
        }
    }

    private void sendFrom(Set<Call> line, int limit) {
        while (!line.isEmpty() && open.size() < limit) {
            Call call = line.iterator().next();
            line.remove(call);
            if (call.payload.size() > channel.maxEventSize()) {
                call.answer.completeExceptionally(Wire.tooLarge(call.tag, call.payload.size(), channel.maxEventSize()));
            } else {
                lastId += 2;
                call.id = lastId;
                open.put(call.id, call);
                channel.queue.add(
                        new CallFrames.Request(call.id, 0, call.nested, null, call.tag, CallBody.of(call.payload)));
            }
        }
    }

    private void complete(Call call, CallFrames.Reply reply) {
        Event event = CallEvent.of(call.tag, reply.body(), reply.sender(), channel.loop.epochMillis());
        forget(call);
        call.answer.complete(event);
    }

    private void forget(Call call) {
        open.remove(call.id);
        channel.queue.remove(call.id);
        if (channel.isReady()) {
            sendWaiting();
        }
    }

    private void withdraw(Call call) {
        synchronized (channel) {
            (call.nested ? waitingNested : waiting).remove(call);
            if (open.containsKey(call.id)) {
                if (!channel.queue.remove(call.id)) {
                    channel.send(new CallFrames.Notice(CallFrames.CANCEL, call.id));
                }
                forget(call);
                channel.flush();
            }
        }
    }

    private static final class Call {
        final CompletableFuture<Event> answer = new CompletableFuture<>();
        final String tag;
        final Payload payload;
        final boolean nested;

        /** Zero until it is sent. */
        long id;

        /** A reply whose chunks are arriving. */
        CallFrames.@Nullable Reply reply;

        Call(String tag, Payload payload, boolean nested) {
            this.tag = tag;
            this.payload = payload;
            this.nested = nested;
        }
    }
}
