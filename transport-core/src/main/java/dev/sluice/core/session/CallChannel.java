package dev.sluice.core.session;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import dev.sluice.core.io.Signal;
import dev.sluice.core.wire.CallFrames;
import dev.sluice.core.wire.CallQueue;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A client's requests and replies on its pub connection. Whichever thread has something to send writes it, which saves a
 * wake-up. Its monitor guards the two sides too. Thread-safe.
 */
final class CallChannel {
    private static final int WRITE_BYTES = 32 * 1024;
    private static final int WRITES_PER_TURN = 8;

    final Loop loop;
    final CallQueue queue = new CallQueue(this::onHead, this::onLastChunk);
    final OwnRequests requests = new OwnRequests(this);
    final OwnServers servers = new OwnServers(this);
    private final Signal nextTurn;
    private @Nullable Link link;
    private @Nullable ByteBuffer buffer;
    private int maxEventSize;
    private boolean admitted;
    private @Nullable SluiceException denial;
    private @Nullable SluiceException unsupported;

    CallChannel(Loop loop) {
        this.loop = loop;
        this.nextTurn = new Signal(loop, this::flush);
    }

    synchronized void attach(Link newLink, Greetings.Welcome welcome) {
        boolean supported = Features.has(welcome.features(), Features.REQUESTS);
        link = supported ? newLink : null;
        unsupported = supported ? null : Features.missing("requests");
        maxEventSize = welcome.maxEventSize();
        advance();
    }

    synchronized void detach() {
        link = null;
        unsupported = null;
        queue.clear();
        requests.onCut();
        servers.onCut();
    }

    /**
     * Is told whether one hub has had both connections, and why either is denied, if one is. The pull connection
     * carries no request, but it shows the hub that this client may publish.
     */
    synchronized void onStanding(boolean bothSeen, @Nullable SluiceException reason) {
        admitted = bothSeen;
        denial = reason;
        advance();
    }

    synchronized void onMessage(int type, ByteBuffer body) {
        switch (type) {
            case CallFrames.REPLY -> requests.onReply(CallFrames.Reply.read(body));
            case CallFrames.FAILURE -> requests.onFailure(CallFrames.Failure.read(type, body));
            case CallFrames.REQUEST -> servers.onRequest(CallFrames.Request.read(body));
            case CallFrames.CANCEL -> servers.onCancel(body.getLong());
            case CallFrames.SERVING -> servers.onServing(body.getInt());
            case CallFrames.NOT_SERVING -> servers.onRefused(CallFrames.Failure.read(type, body));
            case CallFrames.ECHO -> servers.onEcho();
            case CallFrames.CONTINUE -> onContinue(body.getLong());
            case CallFrames.CHUNK -> onChunk(body.getLong(), body);
            default -> throw Wire.violation("a frame of type " + type + " is for a hub");
        }
        flush();
    }

    /** Sends, or fails, whatever has been waiting for a hub. */
    void advance() {
        SluiceException refusal = denial != null ? denial : unsupported;
        if (refusal != null) {
            requests.refuseWaiting(refusal);
            servers.refuseUnsent(refusal);
        } else if (isReady()) {
            servers.sendUnsent();
            requests.sendWaiting();
            flush();
        }
    }

    boolean isReady() {
        return link != null && admitted;
    }

    int maxEventSize() {
        return maxEventSize;
    }

    /** Writes a small frame ahead of the queue, if there is a connection. */
    void send(Message message) {
        if (link != null) {
            ByteBuffer out = emptyBuffer();
            message.putFrame(out);
            link.write(out.flip());
        }
    }

    /** Writes from the queue while the socket takes it. A socket that is full calls again when it has drained. */
    synchronized void flush() {
        for (int writes = 0; link != null && !queue.isEmpty() && link.backlog() == 0; writes++) {
            if (writes == WRITES_PER_TURN) {
                nextTurn.raise();
                return;
            }
            ByteBuffer out = emptyBuffer();
            queue.compose(out, WRITE_BYTES);
            link.write(out.flip());
            servers.onWritten();
        }
    }

    /** It is direct, since only such a buffer goes to the socket from the caller's own thread. */
    private ByteBuffer emptyBuffer() {
        if (buffer == null) {
            buffer = ByteBuffer.allocateDirect(WRITE_BYTES + CallQueue.OVERSHOOT);
        }
        return buffer.clear();
    }

    private void onContinue(long id) {
        Payload payload = CallFrames.isClients(id) ? requests.payloadOf(id) : servers.replyOf(id);
        if (payload != null) {
            queue.addChunks(id, payload);
        }
    }

    private void onChunk(long id, ByteBuffer chunk) {
        if (CallFrames.isClients(id)) {
            requests.onChunk(id, chunk);
        } else {
            servers.onChunk(id, chunk);
        }
    }

    private void onHead(CallFrames.Head head) {
        if (!head.body().isChunked()) {
            onLastChunk(head.id());
        }
    }

    private void onLastChunk(long id) {
        if (!CallFrames.isClients(id)) {
            servers.onReplied(id);
        }
    }
}
