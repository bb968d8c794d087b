package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Wire;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A client's subscriptions, across cuts. It opens them at each hub and reports their progress. It belongs to the reader loop. */
final class SubscriptionTable {
    private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Loop loop;
    private final Int2ObjectHashMap<ClientSubscription> byId = new Int2ObjectHashMap<>();
    private final Map<DeliveryQueue, ClientSubscription> byQueue = new LinkedHashMap<>();
    private final Set<ClientSubscription> unreported = new LinkedHashSet<>();
    private final ArrayDeque<ClientSubscription> unposted = new ArrayDeque<>();
    private final Alarm lazyReport;

    private @Nullable SubscribeLink connection;
    private Greetings.@Nullable Welcome hub;
    private @Nullable SluiceException denial;
    private int lastId;

    SubscriptionTable(Loop reader) {
        this.loop = reader;
        this.lazyReport = new Alarm(reader, this::reportAll);
    }

    void add(ClientSubscription subscription) {
        assert loop.inLoop();
        if (denial != null) {
            subscription.queue.fail(denial);
            return;
        }
        do {
            lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        } while (byId.containsKey(lastId));
        subscription.id = lastId;
        byId.put(lastId, subscription);
        byQueue.put(subscription.queue, subscription);
        request(subscription);
    }

    void remove(DeliveryQueue queue) {
        assert loop.inLoop();
        ClientSubscription subscription = byQueue.get(queue);
        if (subscription != null) {
            forget(subscription);
            if (connection != null) {
                connection.send(new Message.Brief(Wire.UNSUBSCRIBE, subscription.id));
            }
        }
    }

    /** Acts on a subscription, unless it has been closed meanwhile. */
    void with(int id, Consumer<ClientSubscription> action) {
        ClientSubscription subscription = byId.get(id);
        if (subscription != null) {
            action.accept(subscription);
        }
    }

    void attach(SubscribeLink link, Greetings.Welcome welcome) {
        connection = link;
        hub = welcome;
        int count = 0;
        for (ClientSubscription subscription : List.copyOf(byQueue.values())) {
            request(subscription, ++count);
        }
        link.send(new Message.Bare(Wire.RESUMED));
    }

    void detach() {
        connection = null;
        byQueue.values().forEach(ClientSubscription::onCut);
    }

    /** Says goodbye, if there is a connection. */
    void close(SluiceException bye, long timeoutNanos) {
        lazyReport.cancel();
        if (connection != null) {
            connection.sayBye(bye, timeoutNanos);
        }
    }

    boolean isConnected() {
        return connection != null;
    }

    /** Fails every subscription, now and later; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = reason;
        if (reason != null) {
            List.copyOf(byQueue.values()).forEach(subscription -> fail(subscription, reason));
        }
    }

    /** Asks the hub for a subscription, if there is a connection. */
    void request(ClientSubscription subscription) {
        request(subscription, byQueue.size());
    }

    void onRejected(ClientSubscription subscription, SluiceException reason) {
        if (!subscription.retryLater(reason)) {
            fail(subscription, reason);
        }
    }

    /** Tells the hub of a subscription's progress, at once or with the next round of reports. */
    void report(ClientSubscription subscription, boolean urgent) {
        assert loop.inLoop();
        if (urgent && connection != null && connection.link().backlog() == 0) {
            unreported.remove(subscription);
            subscription.reportTo(connection);
        } else if (byQueue.containsKey(subscription.queue)) {
            unreported.add(subscription);
            reportSoon();
        }
    }

    void reportSoon() {
        if (!unreported.isEmpty()) {
            lazyReport.ensure(REPORT_NANOS);
        }
    }

    void reportAll() {
        SubscribeLink link = connection;
        if (link != null && link.link().backlog() == 0) {
            unreported.forEach(subscription -> subscription.reportTo(link));
            unreported.clear();
        }
    }

    void postLater(ClientSubscription subscription) {
        unposted.add(subscription);
    }

    void postAll() {
        for (ClientSubscription next = unposted.poll(); next != null; next = unposted.poll()) {
            next.post();
        }
    }

    private void request(ClientSubscription subscription, int count) {
        if (connection == null || hub == null) {
            return;
        }
        if (count > hub.maxSubscriptions()) {
            onRejected(subscription, Wire.tooManySubscriptions(hub.maxSubscriptions()));
        } else if (subscription.startsAtTime() && !Features.has(hub.features(), Features.START_TIME)) {
            onRejected(subscription, Features.missing("starting at a time"));
        } else {
            connection.send(subscription.request(hub));
        }
    }

    private void fail(ClientSubscription subscription, SluiceException reason) {
        forget(subscription);
        subscription.queue.fail(reason);
    }

    private void forget(ClientSubscription subscription) {
        subscription.onCut();
        byId.remove(subscription.id);
        byQueue.remove(subscription.queue);
        unreported.remove(subscription);
    }
}
