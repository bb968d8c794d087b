package dev.sluice.core.session;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Server;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A client's servers, across cuts, and the requests that they have not answered. Its channel's monitor guards it. */
final class OwnServers {
    private final CallChannel channel;
    private final Map<Integer, Server> byId = new LinkedHashMap<>();
    private final Map<Server, Integer> ids = new HashMap<>();

    /** The servers that the present connection has not been told of. */
    private final Set<Integer> unsent = new LinkedHashSet<>();

    private final Map<Long, Call> open = new HashMap<>();
    private final Map<Long, Payload> replies = new HashMap<>();
    private final CompletableFuture<Void> flushed = new CompletableFuture<>();

    private boolean flushing;
    private boolean echoAsked;

    /** Whether the present connection has brought any request. */
    private boolean asked;

    private int lastId;

    OwnServers(CallChannel channel) {
        this.channel = channel;
    }

    /** Any thread may call. */
    void add(Server server) {
        synchronized (channel) {
            byId.put(++lastId, server);
            ids.put(server, lastId);
            unsent.add(lastId);
            channel.advance();
        }
    }

    /** Any thread may call. */
    void remove(Server server) {
        synchronized (channel) {
            int id = Objects.requireNonNull(ids.remove(server));
            byId.remove(id);
            if (!unsent.remove(id)) {
                channel.send(new Message.Brief(CallFrames.UNSERVE, id));
            }
        }
    }

    /** Waits for the hub's echo, since a hub may drop what it has not read from a closed socket. Any thread may call, once. */
    CompletableFuture<Void> flushReplies() {
        synchronized (channel) {
            if (!asked) {
                return CompletableFuture.completedFuture(null);
            }
            flushing = true;
            onWritten();
            return flushed;
        }
    }

    void sendUnsent() {
        for (int id : unsent) {
            channel.send(new CallFrames.Serve(
                    id, Objects.requireNonNull(byId.get(id)).pattern()));
        }
        unsent.clear();
    }

    void refuseUnsent(SluiceException reason) {
        unsent.stream().map(byId::get).toList().forEach(server -> server.fail(reason));
    }

    void onCut() {
        unsent.addAll(byId.keySet());
        open.clear();
        replies.clear();
        asked = false;
        onEcho();
    }

    void onServing(int id) {
        Server server = byId.get(id);
        if (server != null) {
            server.onLive();
        }
    }

    void onRefused(CallFrames.Failure refusal) {
        Server server = byId.get((int) refusal.id());
        if (server != null) {
            server.fail(refusal.reason());
        }
    }

    void onRequest(CallFrames.Request request) {
        asked = true;
        var call = new Call(request);
        open.put(request.id(), call);
        if (request.body().isChunked()) {
            request.body().allocate();
        } else {
            call.start();
        }
    }

    void onChunk(long id, ByteBuffer chunk) {
        Call call = open.get(id);
        if (call != null && call.request.body().append(chunk)) {
            call.start();
        }
    }

    /** A call that has started is answered all the same, since the hub counts it against this client until then. */
    void onCancel(long id) {
        Call call = open.get(id);
        if (call != null && call.started) {
            call.cancelled = true;
        } else if (call != null) {
            open.remove(id);
        } else if (replies.remove(id) != null && channel.queue.remove(id)) {
            sendFailure(id, unwanted());
        }
        onWritten();
    }

    @Nullable
    Payload replyOf(long id) {
        return replies.get(id);
    }

    void onReplied(long id) {
        replies.remove(id);
    }

    void onWritten() {
        if (flushing && replies.isEmpty() && !echoAsked) {
            echoAsked = true;
            channel.send(new Message.Bare(CallFrames.ECHO));
        }
    }

    void onEcho() {
        if (flushing) {
            flushed.complete(null);
        }
    }

    private void sendFailure(long id, SluiceException cause) {
        channel.send(new CallFrames.Failure(CallFrames.FAILURE, id, cause));
    }

    private static SluiceException unwanted() {
        return new SluiceException(Reason.CLOSED, "the request was cancelled");
    }

    /** It is compared by identity, since the next connection may use its id again. */
    private final class Call implements Server.Answer {
        final CallFrames.Request request;
        boolean started;
        boolean cancelled;

        Call(CallFrames.Request request) {
            this.request = request;
        }

        void start() {
            started = true;
            Server server = byId.get(request.server());
            if (server == null) {
                fail(new SluiceException(Reason.NO_SERVER, "it had just closed, so the request was not run"));
            } else if (!request.body().isWhole()) {
                fail(new SluiceException(
                        Reason.LIMIT,
                        "its heap has no room for " + request.body().size()
                                + " bytes, so the request was not run; send less, or raise the server's -Xmx"));
            } else {
                Event event = CallEvent.of(request.tag(), request.body(), request.sender(), channel.loop.epochMillis());
                server.onRequest(event, request.nested(), this);
            }
        }

        @Override
        public boolean isWanted() {
            synchronized (channel) {
                return !cancelled && open.get(request.id()) == this;
            }
        }

        @Override
        public void reply(Payload payload) {
            synchronized (channel) {
                if (cancelled) {
                    fail(unwanted());
                } else if (payload.size() > channel.maxEventSize()) {
                    fail(Wire.tooLarge(request.tag(), payload.size(), channel.maxEventSize()));
                } else if (open.remove(request.id(), this)) {
                    replies.put(request.id(), payload);
                    channel.queue.add(new CallFrames.Reply(request.id(), null, CallBody.of(payload)));
                    channel.flush();
                }
            }
        }

        @Override
        public void fail(SluiceException cause) {
            synchronized (channel) {
                if (open.remove(request.id(), this)) {
                    sendFailure(request.id(), cause);
                }
            }
        }
    }
}
