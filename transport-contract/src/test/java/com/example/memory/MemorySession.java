package com.example.memory;

import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.client.PublishQueue;
import dev.sluice.client.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One client. The hub's thread moves its events, so most calls only wake that thread. */
final class MemorySession implements Session {
    final List<MemorySubscription> subscriptions = new CopyOnWriteArrayList<>();
    final Client client;
    final Sender sender;

    private final String address;
    private volatile @Nullable MemoryHub hub;
    private boolean stopped;

    MemorySession(String address, Client client) {
        this.address = address;
        this.client = client;
        this.sender = new Sender(Sender.Proof.NONE, "", client.settings().name());
    }

    @Override
    public void start() {
        synchronized (MemoryHub.HUBS) {
            MemoryHub found = stopped ? null : MemoryHub.HUBS.get(address);
            hub = found;
            if (found == null) {
                client.flowControl().setPressure(0);
                client.flowControl().throttle(false);
                client.reconnect(new SluiceException(Reason.UNREACHABLE, diagnosis()), this::start);
            } else {
                found.sessions.add(this);
                client.flowControl().setLogSize(found.logSize);
                client.onConnected();
                wake();
            }
        }
    }

    @Override
    public Payload prepare(String tag, Payload payload) {
        MemoryHub current = hub;
        SluiceException refusal = current == null ? null : current.refusalOf(payload);
        if (refusal != null) {
            throw refusal;
        }
        return payload;
    }

    @Override
    public void onQueued(int size) {
        wake();
    }

    @Override
    public void onClaimChanged() {
        wake();
    }

    @Override
    public void subscribe(DeliveryQueue queue) {
        subscriptions.add(new MemorySubscription(queue, client));
        queue.watch(1, false, urgent -> wake());
        wake();
    }

    @Override
    public void unsubscribe(DeliveryQueue queue) {
        subscriptions.removeIf(subscription -> subscription.queue.equals(queue));
        wake();
    }

    @Override
    public String cursor(Position position) {
        return LogEntry.spell(position);
    }

    @Override
    public CompletableFuture<Status> status() {
        MemoryHub current = hub;
        if (current == null) {
            throw new SluiceException(Reason.UNREACHABLE, diagnosis());
        }
        return CompletableFuture.completedFuture(current.statusFor(this));
    }

    @Override
    public String diagnosis() {
        return hub == null ? "no hub is at " + address + "; bind one" : "the hub is waiting for a slow subscription";
    }

    @Override
    public CompletableFuture<Void> stop(Duration timeout) {
        synchronized (MemoryHub.HUBS) {
            stopped = true;
            MemoryHub.HUBS.values().forEach(each -> each.sessions.remove(this));
        }
        return CompletableFuture.completedFuture(null);
    }

    /** Appends its next event unless the hub's pressure forbids that, and says whether it did. */
    boolean sendOne(MemoryHub target, int hubPressure) {
        int own = subscriptions.stream().mapToInt(each -> each.pressure).max().orElse(0);
        client.flowControl().setPressure(own);
        client.flowControl().throttle(subscriptions.stream().anyMatch(MemorySubscription::holdsAndRepublishes));
        PublishQueue queue = client.publishQueue();
        long next = queue.first();
        if (next == queue.end() || client.flowControl().claim().pressure() < hubPressure) {
            return false;
        }
        queue.settle(next + 1, target.append(queue.tag(next), queue.payload(next), sender));
        return true;
    }

    private void wake() {
        MemoryHub current = hub;
        if (current != null) {
            current.wake();
        }
    }
}
