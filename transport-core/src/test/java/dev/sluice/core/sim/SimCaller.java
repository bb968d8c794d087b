package dev.sluice.core.sim;

import dev.sluice.Event;
import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.SluiceException;
import dev.sluice.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A client that makes, withdraws and serves requests at random, and watches presence. */
@SuppressWarnings("FutureReturnValueIgnored") // The simulation's last requests and views show whether these worked.
final class SimCaller implements PresenceListener {
    private static final List<String> TAGS = List.of("a/1", "a/2", "a/2", "b/1", "nobody", SimHub.DENIED + "1");

    final String name;
    private final World world;
    private final RequestLedger ledger;
    private final SimSession client;
    private final int typicalSize;
    private final List<CompletableFuture<Event>> requests = new ArrayList<>();
    private final Map<Long, String> present = new HashMap<>();
    private CompletableFuture<Subscription> server;

    SimCaller(World world, SimHub hub, RequestLedger ledger, String name) {
        this.world = world;
        this.ledger = ledger;
        this.name = name;
        this.client = new SimSession(world, hub, Map.of("name", name, "peerTimeout", "3s"));
        this.typicalSize = world.pick(List.of(100, 20_000, hub.config.maxEventSize()));
        client.bus.serveAsync("self/" + name, ledger::respond);
        client.bus.watchPresenceAsync(this);
        serve();
    }

    void act() {
        if (world.chance(100) && server.isDone()) {
            server.join().close();
            serve();
        } else if (world.chance(10) && !requests.isEmpty()) {
            requests.get(requests.size() - world.skewed(requests.size())).cancel(false);
        } else {
            requests.add(ledger.send(client.bus, world.pick(TAGS), world.skewed(typicalSize)));
        }
    }

    CompletableFuture<Event> askItself(int size) {
        return ledger.send(client.bus, "self/" + name, size);
    }

    void leave(boolean crash) {
        if (crash) {
            client.crash();
        } else {
            client.session.stop(Duration.ofSeconds(1));
        }
    }

    boolean isIdle() {
        requests.removeIf(CompletableFuture::isDone);
        return requests.isEmpty();
    }

    boolean sees(List<String> names) {
        return present.size() == names.size() && present.values().containsAll(names);
    }

    @Override
    public void onSnapshot(List<Presence> clients) {
        present.clear();
        clients.forEach(this::onJoin);
    }

    @Override
    public void onJoin(Presence other) {
        if (present.put(other.id(), other.name()) != null) {
            ledger.fault(other + " joined twice");
        }
    }

    @Override
    public void onLeave(Presence other, Presence.Departure how) {
        if (present.remove(other.id()) == null) {
            ledger.fault(other + " left without having joined");
        }
    }

    @Override
    public void onFailure(SluiceException cause) {
        if (cause.reason() != SluiceException.Reason.CLOSED) {
            ledger.fault("a watch failed: " + cause);
        }
    }

    private void serve() {
        server = client.bus.serveAsync(world.pick(List.of("a/*", "?/1", "b/1")), ledger::respond);
    }
}
