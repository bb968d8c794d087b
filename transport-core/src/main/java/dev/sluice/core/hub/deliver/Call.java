package dev.sluice.core.hub.deliver;

import dev.sluice.core.wire.CallBody;
import dev.sluice.core.wire.CallFrames;
import org.jspecify.annotations.Nullable;

/** One request and its answer, on their way through the hub. */
final class Call {
    final Caller requester;
    final Caller server;

    /** Its id on the requester's connection. */
    final long id;

    /** Its id on the server's connection. */
    final long number;

    final int serverId;
    final String tag;
    final boolean nested;

    /** The bytes by which it counts against its server until that has answered. */
    int load;

    Stage stage = Stage.ASKING;

    /** The request's payload or the reply's, while the hub has or awaits it. */
    @Nullable
    CallBody body;

    /** Whether the requester has been told its last of it. */
    boolean abandoned;

    Call(Caller requester, CallFrames.Request request, ServerTable.Entry server, long number) {
        this.requester = requester;
        this.server = server.owner();
        this.id = request.id();
        this.number = number;
        this.serverId = server.id();
        this.tag = request.tag();
        this.nested = request.nested();
    }

    boolean isReply() {
        return stage == Stage.REPLYING || stage == Stage.RETURNING;
    }

    /** Where its present payload comes from. */
    Caller source() {
        return isReply() ? server : requester;
    }

    /** Where its present payload goes. */
    Caller target() {
        return isReply() ? requester : server;
    }

    /** Whether its present payload has yet to arrive whole. */
    boolean isArriving() {
        return stage == Stage.ASKING || stage == Stage.REPLYING;
    }

    /** The stages, in order. */
    enum Stage {
        /** The request is coming in. */
        ASKING,
        /** The request waits to be written to the server. */
        FORWARDING,
        /** The server has the request. */
        RUNNING,
        /** The reply is coming in. */
        REPLYING,
        /** The reply waits to be written to the requester. */
        RETURNING,
        DONE
    }
}
