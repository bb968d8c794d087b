package dev.sluice.core.hub.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.HubContext;
import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes each request to one server, and its answer back. Nothing here outlasts a connection, so nothing is sent twice. */
final class Calls {
    private static final int MAX_PER_SERVER = 4096;
    private static final int MAX_OPEN = 32_768;

    /** A server with fewer requests than this takes more even when the hub is full, so stuck ones cannot stop it. */
    private static final int FEW = 8;

    private static final int SERVE_COST = 20_000;

    private final HubContext hub;
    private final Parts parts;
    private final ServerTable servers;
    private final CallMemory memory;
    private final Set<Caller> callers = new LinkedHashSet<>();
    private long lastNumber;
    private int open;
    private long rulesApplied;

    Calls(HubContext hub, Parts parts) {
        this.hub = hub;
        this.parts = parts;
        this.servers = new ServerTable(parts.loop().jitter(Long.MAX_VALUE));
        this.memory = new CallMemory(hub.config(), parts, this::abandon);
    }

    Caller attach(SubscriberConnection connection, Subscriber subscriber) {
        var caller = new Caller(hub, parts, connection, subscriber, this::onWritten);
        callers.add(caller);
        return caller;
    }

    void detach(Caller caller) {
        callers.remove(caller);
        List.copyOf(caller.servers.keySet()).forEach(id -> servers.remove(caller, id));
        forEach(caller.made.values(), call -> abandon(call, null));
        forEach(caller.taken.values(), call -> {
            if (call.stage != Call.Stage.RETURNING) {
                finish(call, CallErrors.serverLeft(call));
            }
        });
    }

    /** Takes one of {@link CallFrames}, and returns what that cost. */
    long onMessage(Caller from, int type, ByteBuffer body) {
        long cost = body.remaining() + (type == CallFrames.SERVE ? SERVE_COST : 0L);
        switch (type) {
            case CallFrames.REQUEST -> onRequest(from, CallFrames.Request.read(body));
            case CallFrames.REPLY -> onReply(from, CallFrames.Reply.read(body));
            case CallFrames.FAILURE -> onFailure(from, CallFrames.Failure.read(type, body));
            case CallFrames.CHUNK -> onChunk(from, body.getLong(), body);
            case CallFrames.CANCEL -> onCancel(from, body.getLong());
            case CallFrames.SERVE -> onServe(from, CallFrames.Serve.read(body));
            case CallFrames.ECHO -> from.send(new Message.Bare(CallFrames.ECHO));
            case CallFrames.UNSERVE -> servers.remove(from, body.getInt());
            default -> throw Wire.violation("a frame of type " + type + " is for a client");
        }
        return cost + servers.takeCost();
    }

    /** Ends the calls that new rules no longer allow. */
    void applyRules() {
        if (rulesApplied != hub.rules().version()) {
            rulesApplied = hub.rules().version();
            forEach(callers, caller -> forEach(caller.taken.values(), this::stillAllowed));
        }
    }

    private void onServe(Caller from, CallFrames.Serve serve) {
        if (from.servers.containsKey(serve.id())) {
            throw Wire.violation("server " + serve.id() + " is open already");
        }
        try {
            servers.add(from, serve.id(), Glob.compile(serve.pattern()));
            from.send(new Message.Brief(CallFrames.SERVING, serve.id()));
        } catch (SluiceException refusal) {
            from.send(new CallFrames.Failure(CallFrames.NOT_SERVING, serve.id(), refusal));
        }
    }

    private void onRequest(Caller from, CallFrames.Request request) {
        if (!CallFrames.isClients(request.id()) || from.made.containsKey(request.id())) {
            throw Wire.violation("a request needs an odd id that is not in use, and has " + request.id());
        }
        ServerTable.Entry server;
        try {
            server = admit(from, request);
        } catch (SluiceException refusal) {
            from.send(new CallFrames.Failure(CallFrames.FAILURE, request.id(), refusal));
            return;
        }
        lastNumber += 2;
        var call = new Call(from, request, server, lastNumber);
        from.made.put(call.id, call);
        call.server.taken.put(call.number, call);
        open++;
        take(call, request.body());
    }

    private ServerTable.Entry admit(Caller from, CallFrames.Request request) {
        byte[] tag = request.tag().getBytes(UTF_8);
        if (!from.isPublisher()) {
            throw CallErrors.notPublisher();
        }
        if (!from.access().mayPublish(tag, tag.length)) {
            throw from.access().denied("publish " + Text.quote(request.tag()) + ", as a request does");
        }
        if (request.body().size() > hub.config().maxEventSize()) {
            throw Wire.tooLarge(
                    request.tag(), request.body().size(), hub.config().maxEventSize());
        }
        if (from.made.size() >= CallFrames.MAX_OPEN) {
            throw CallErrors.tooMany("open requests from one client", CallFrames.MAX_OPEN, "wait for replies");
        }
        ServerTable.Entry server = servers.choose(request.tag(), tag);
        int load = server.owner().taken.size();
        int room = request.nested() ? 2 : 1;
        if (load >= room * MAX_PER_SERVER) {
            throw CallErrors.tooMany(
                    "requests wait for the server of " + Text.quote(request.tag()),
                    room * MAX_PER_SERVER,
                    "this one was not run; add servers");
        }
        if (open >= room * MAX_OPEN && load >= FEW) {
            throw CallErrors.tooMany("open requests in the hub", room * MAX_OPEN, "this one was not run; add servers");
        }
        return server;
    }

    private void onReply(Caller from, CallFrames.Reply reply) {
        Call call = running(from, reply.id());
        if (call == null) {
            return;
        }
        int limit = hub.config().maxEventSize();
        call.stage = Call.Stage.REPLYING;
        if (call.abandoned) {
            finish(call, null);
        } else if (reply.body().size() > limit) {
            finish(
                    call,
                    CallErrors.fromServer(
                            call, Wire.tooLarge(call.tag, reply.body().size(), limit)));
        } else {
            take(call, reply.body());
        }
    }

    private void onFailure(Caller from, CallFrames.Failure failure) {
        Call call = running(from, failure.id());
        if (call != null && stillAllowed(call)) {
            abandonQuietly(call, CallErrors.fromServer(call, failure.reason()));
        }
        if (call != null) {
            finish(call, null);
        }
    }

    /** Only the chosen server has the call under its ids, so nobody else can answer it. */
    private static @Nullable Call running(Caller server, long number) {
        Call call = server.taken.get(number);
        return call != null && call.stage == Call.Stage.RUNNING ? call : null;
    }

    private void onCancel(Caller from, long id) {
        Call call = from.made.get(id);
        if (call != null) {
            abandon(call, null);
        }
    }

    private void onChunk(Caller from, long id, ByteBuffer chunk) {
        Call call = from.call(id);
        if (chunk.hasRemaining()) {
            from.account.onChunk();
        }
        // Chunks may still be on their way when their call ends.
        if (call != null && call.isArriving() && call.isReply() != CallFrames.isClients(id)) {
            CallBody body = Objects.requireNonNull(call.body);
            if (body.append(chunk)) {
                pass(call, body);
            }
        }
    }

    private void take(Call call, CallBody body) {
        if (!memory.take(call, body)) {
            finish(call, CallErrors.unread(call));
        } else if (!body.isChunked()) {
            pass(call, body);
        }
    }

    /** Queues a whole payload for its target. */
    private void pass(Call call, CallBody body) {
        if (!stillAllowed(call)) {
            return;
        }
        Sender sender = call.source().identity.sender();
        if (call.isReply()) {
            call.stage = Call.Stage.RETURNING;
            releaseServer(call);
            call.requester.enqueue(new CallFrames.Reply(call.id, sender, body));
        } else {
            call.stage = Call.Stage.FORWARDING;
            call.server.enqueue(
                    new CallFrames.Request(call.number, call.serverId, call.nested, sender, call.tag, body));
        }
    }

    private void onWritten(Call call) {
        memory.release(call);
        if (call.isReply()) {
            call.requester.made.remove(call.id);
            call.abandoned = true;
            call.stage = Call.Stage.DONE;
        } else {
            call.stage = Call.Stage.RUNNING;
        }
    }

    /** Ends a call that the present rules do not allow, and says whether it goes on. */
    private boolean stillAllowed(Call call) {
        byte[] tag = call.tag.getBytes(UTF_8);
        if (!call.server.access().mayServe(tag, tag.length)) {
            abandon(call, CallErrors.rightLost(call));
        } else if (call.stage.compareTo(Call.Stage.RUNNING) < 0
                && !call.requester.access().mayPublish(tag, tag.length)) {
            abandon(call, call.requester.access().denied("publish " + Text.quote(call.tag) + ", as a request does"));
        }
        return !call.abandoned;
    }

    /** Ends a call for its requester. If the server is running it, it counts against that server until it answers. */
    private void abandon(Call call, @Nullable SluiceException reason) {
        if (call.stage != Call.Stage.RUNNING) {
            finish(call, reason);
        } else if (!call.abandoned) {
            abandonQuietly(call, reason);
            call.server.send(new CallFrames.Notice(CallFrames.CANCEL, call.number));
        }
    }

    /** Does so without a word to the server. With no reason, the requester is not told either. */
    private static void abandonQuietly(Call call, @Nullable SluiceException reason) {
        if (!call.abandoned) {
            call.abandoned = true;
            call.requester.made.remove(call.id);
            call.requester.dequeue(call.id);
            if (reason != null) {
                call.requester.send(new CallFrames.Failure(CallFrames.FAILURE, call.id, reason));
            }
        }
    }

    /** Ends a call on both sides. A server that is in the middle of one of its payloads is told to drop that. */
    private void finish(Call call, @Nullable SluiceException reason) {
        abandonQuietly(call, reason);
        if (call.stage == Call.Stage.FORWARDING || call.stage == Call.Stage.REPLYING) {
            call.server.dequeue(call.number);
            call.server.send(new CallFrames.Notice(CallFrames.CANCEL, call.number));
        }
        memory.release(call);
        releaseServer(call);
        call.stage = Call.Stage.DONE;
    }

    private void releaseServer(Call call) {
        if (call.server.taken.remove(call.number) != null) {
            open--;
            memory.onAnswered(call);
        }
    }

    /** Acts on each of the present items over the next passes. */
    private <T> void forEach(Collection<T> items, Consumer<T> action) {
        if (!items.isEmpty()) {
            parts.scheduler()
                    .forEach(
                            List.copyOf(items),
                            (item, slice) -> {
                                slice.spend(Scheduler.WRITE_TURN_COST);
                                action.accept(item);
                            },
                            () -> {});
        }
    }
}
