package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.Status;
import dev.sluice.core.client.Client;
import dev.sluice.core.client.Mailbox;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.StatusCodec;
import dev.sluice.core.wire.Wire;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A client's subscriptions and status requests, across cuts. It belongs to the reader loop. */
final class Receiving {
    private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int MAX_STATUS_BYTES = 256 << 20;

    private final Client client;
    private final Int2ObjectHashMap<ClientSubscription> byId = new Int2ObjectHashMap<>();
    private final Map<Mailbox, ClientSubscription> streams = new LinkedHashMap<>();
    private final Set<ClientSubscription> unreported = new LinkedHashSet<>();
    private final ArrayDeque<ClientSubscription> unposted = new ArrayDeque<>();
    private final Alarm lazyReport;

    /** The requests that the answer on its way is for, and those that came too late for it. */
    private final List<CompletableFuture<Status>> asked = new ArrayList<>();

    private final List<CompletableFuture<Status>> toAsk = new ArrayList<>();
    private ByteArrayOutputStream status = new ByteArrayOutputStream(0);

    private @Nullable SubscribeLink connection;
    private Greetings.@Nullable Welcome hub;
    private @Nullable SluiceException denial;
    private int lastId;

    Receiving(Client client) {
        this.client = client;
        this.lazyReport = new Alarm(client.reader(), this::reportAll);
    }

    void add(ClientSubscription stream) {
        assert client.reader().inLoop();
        if (denial != null) {
            stream.mailbox.fail(denial);
            return;
        }
        do {
            lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        } while (byId.containsKey(lastId));
        stream.id = lastId;
        byId.put(lastId, stream);
        streams.put(stream.mailbox, stream);
        request(stream, streams.size());
    }

    void remove(Mailbox mailbox) {
        assert client.reader().inLoop();
        ClientSubscription stream = streams.get(mailbox);
        if (stream != null) {
            forget(stream);
            if (connection != null) {
                connection.send(new Message.Brief(Wire.UNSUBSCRIBE, stream.id));
            }
        }
    }

    /** Acts on a subscription, unless it has been closed meanwhile. */
    void with(int id, Consumer<ClientSubscription> action) {
        ClientSubscription stream = byId.get(id);
        if (stream != null) {
            action.accept(stream);
        }
    }

    void attach(SubscribeLink end, Greetings.Welcome welcome) {
        connection = end;
        hub = welcome;
        int count = 0;
        for (ClientSubscription stream : List.copyOf(streams.values())) {
            request(stream, ++count);
        }
        end.send(new Message.Bare(Wire.RESUMED));
        ask();
    }

    void detach() {
        connection = null;
        streams.values().forEach(ClientSubscription::onCut);
        client.outbox().throttle(false);
        toAsk.addAll(asked);
        asked.clear();
        status = new ByteArrayOutputStream(0);
    }

    /** Fails every request, now and later, for a client that may not subscribe; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = connection == null ? reason : null;
        if (denial != null) {
            failAll(denial);
        }
    }

    void close(SluiceException bye, long timeoutNanos) {
        lazyReport.cancel();
        if (connection != null) {
            connection.sayBye(bye, timeoutNanos);
        }
        denial = new SluiceException(SluiceException.Reason.CLOSED, "the bus is closed");
        failAll(denial);
    }

    void onRejected(Replies.Rejected rejected) {
        if (rejected.id() == 0) {
            answer(request -> request.completeExceptionally(rejected.reason()));
        } else {
            with(rejected.id(), stream -> fail(stream, rejected.reason()));
        }
    }

    /** Tells the hub of a stream's progress, at once or with the next round of reports. */
    void report(ClientSubscription stream, boolean urgent) {
        assert client.reader().inLoop();
        if (urgent && connection != null && connection.link().backlog() == 0) {
            unreported.remove(stream);
            stream.reportTo(connection);
        } else if (streams.containsKey(stream.mailbox)) {
            unreported.add(stream);
            reportSoon();
        }
    }

    void postLater(ClientSubscription stream) {
        unposted.add(stream);
    }

    void postAll() {
        for (ClientSubscription stream = unposted.poll(); stream != null; stream = unposted.poll()) {
            stream.post();
        }
    }

    void reportSoon() {
        if (!unreported.isEmpty()) {
            lazyReport.ensure(REPORT_NANOS);
        }
    }

    void askStatus(CompletableFuture<Status> request) {
        assert client.reader().inLoop();
        if (denial != null) {
            request.completeExceptionally(denial);
            return;
        }
        toAsk.removeIf(CompletableFuture::isDone);
        toAsk.add(request);
        ask();
    }

    void onStatusPart(Replies.StatusPart part) {
        postAll();
        byte[] bytes = new byte[part.bytes().remaining()];
        if (asked.isEmpty() || status.size() + bytes.length > MAX_STATUS_BYTES) {
            throw Wire.violation(
                    "the hub sent a status that was not asked for, or one over " + MAX_STATUS_BYTES + " bytes");
        }
        part.bytes().get(bytes);
        status.writeBytes(bytes);
        if (part.last()) {
            Status whole = StatusCodec.decode(status.toByteArray());
            status = new ByteArrayOutputStream(0);
            answer(request -> request.complete(whole));
        }
    }

    private void request(ClientSubscription stream, int count) {
        if (connection == null || hub == null) {
            return;
        }
        if (count > hub.maxSubscriptions()) {
            fail(stream, Wire.tooManySubscriptions(hub.maxSubscriptions()));
        } else {
            client.outbox().onSubscribed(hub.logSize());
            connection.send(stream.request(hub));
        }
    }

    private void reportAll() {
        SubscribeLink end = connection;
        if (end != null && end.link().backlog() == 0) {
            unreported.forEach(stream -> stream.reportTo(end));
            unreported.clear();
        }
    }

    private void ask() {
        if (connection != null && asked.isEmpty() && !toAsk.isEmpty()) {
            asked.addAll(toAsk);
            toAsk.clear();
            // So that the answer shows this client's own subscriptions as they are now.
            reportAll();
            connection.send(new Message.Bare(Wire.ASK_STATUS));
        }
    }

    private void answer(Consumer<CompletableFuture<Status>> outcome) {
        asked.forEach(outcome);
        asked.clear();
        ask();
    }

    private void failAll(SluiceException reason) {
        List.copyOf(streams.values()).forEach(stream -> fail(stream, reason));
        toAsk.forEach(request -> request.completeExceptionally(reason));
        toAsk.clear();
    }

    private void fail(ClientSubscription stream, SluiceException reason) {
        forget(stream);
        stream.mailbox.fail(reason);
    }

    private void forget(ClientSubscription stream) {
        byId.remove(stream.id);
        streams.remove(stream.mailbox);
        unreported.remove(stream);
        stream.onCut();
    }
}
