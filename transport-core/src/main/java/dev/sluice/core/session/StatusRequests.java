package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.StatusCodec;
import dev.sluice.core.wire.Wire;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's requests for the status, across cuts. One is on the wire at a time. It belongs to the reader loop. */
final class StatusRequests {
    private static final int MAX_STATUS_BYTES = 256 << 20;

    /** The requests that the answer on its way is for. */
    private final List<CompletableFuture<Status>> asked = new ArrayList<>();

    /** The requests that came too late for that answer. */
    private final List<CompletableFuture<Status>> toAsk = new ArrayList<>();

    private final Runnable beforeAsking;
    private ByteArrayOutputStream answer = new ByteArrayOutputStream(0);
    private @Nullable SubscribeLink connection;
    private @Nullable SluiceException denial;

    StatusRequests(Runnable beforeAsking) {
        this.beforeAsking = beforeAsking;
    }

    void add(CompletableFuture<Status> request) {
        if (denial != null) {
            request.completeExceptionally(denial);
            return;
        }
        toAsk.removeIf(CompletableFuture::isDone);
        toAsk.add(request);
        ask();
    }

    void attach(SubscribeLink link) {
        connection = link;
        ask();
    }

    void detach() {
        connection = null;
        toAsk.addAll(asked);
        asked.clear();
        answer = new ByteArrayOutputStream(0);
    }

    /** Fails every request, now and later; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = reason;
        if (reason != null) {
            toAsk.forEach(request -> request.completeExceptionally(reason));
            toAsk.clear();
        }
    }

    void onPart(Replies.StatusPart part) {
        byte[] bytes = new byte[part.bytes().remaining()];
        if (asked.isEmpty() || answer.size() + bytes.length > MAX_STATUS_BYTES) {
            throw Wire.violation(
                    "the hub sent a status that was not asked for, or one over " + MAX_STATUS_BYTES + " bytes");
        }
        part.bytes().get(bytes);
        answer.writeBytes(bytes);
        if (part.last()) {
            Status whole = StatusCodec.decode(answer.toByteArray());
            answer = new ByteArrayOutputStream(0);
            finish(request -> request.complete(whole));
        }
    }

    void onRejected(SluiceException reason) {
        finish(request -> request.completeExceptionally(reason));
    }

    private void ask() {
        if (connection != null && asked.isEmpty() && !toAsk.isEmpty()) {
            asked.addAll(toAsk);
            toAsk.clear();
            beforeAsking.run();
            connection.send(new Message.Bare(Wire.ASK_STATUS));
        }
    }

    private void finish(Consumer<CompletableFuture<Status>> outcome) {
        asked.forEach(outcome);
        asked.clear();
        ask();
    }
}
