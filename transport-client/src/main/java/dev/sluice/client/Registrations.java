package dev.sluice.client;

import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.Responder;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Workers;
import dev.sluice.syntax.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens and ends a bus's servers and watches of presence. Thread-safe. */
final class Registrations {
    private static final int EAGER_THREADS = 4;
    private static final int MAX_RESPONDERS = 256;
    private static final int MAX_NESTED_RESPONDERS = 1024;
    private static final int MAX_LISTENERS = 64;

    private final ClientBus bus;
    private final Executor responders;

    /** For the requests that responders make, which must not wait for the threads that wait for them. */
    private final Executor nestedResponders;

    private final Executor listeners;

    /** Each with what ends it and tells its owner. */
    private final Map<Registration, Consumer<SluiceException>> open = new ConcurrentHashMap<>();

    private volatile @Nullable SluiceException closed;

    Registrations(ClientBus bus, Workers workers) {
        this.bus = bus;
        this.responders = workers.newPool(EAGER_THREADS, MAX_RESPONDERS);
        this.nestedResponders = workers.newPool(EAGER_THREADS, MAX_NESTED_RESPONDERS);
        this.listeners = workers.newPool(EAGER_THREADS, MAX_LISTENERS);
    }

    Registration serve(String pattern, Responder responder) {
        Text.checkedLength("pattern", pattern, Text.MAX_TAG_BYTES);
        Objects.requireNonNull(responder, "responder");
        var server = new Server(bus, pattern, responder, responders, nestedResponders);
        bus.closer.requireOpen();
        bus.session.serve(server);
        keep(server.registration, server::fail, () -> bus.session.unserve(server));
        return server.registration;
    }

    PresenceWatch watch(PresenceListener listener) {
        var watch = new PresenceWatch(bus, Objects.requireNonNull(listener, "listener"), listeners);
        bus.closer.requireOpen();
        bus.session.watch(watch);
        keep(watch.registration, watch::fail, () -> bus.session.unwatch(watch));
        return watch;
    }

    List<Presence> present() {
        PresenceWatch watch = watch(clients -> {});
        watch.registration.await().close();
        return watch.firstSnapshot();
    }

    /** Ends them all. Their owners are told only if the bus has failed. */
    void close(SluiceException reason) {
        closed = reason;
        open.forEach((registration, fail) -> {
            if (reason.reason() == Reason.FAILED) {
                fail.accept(reason);
            } else {
                registration.end(reason);
            }
        });
    }

    private void keep(Registration registration, Consumer<SluiceException> fail, Runnable withdraw) {
        open.put(registration, fail);
        registration.atEnd(() -> {
            open.remove(registration);
            withdraw.run();
        });
        SluiceException reason = closed;
        if (reason != null) {
            registration.end(reason);
        }
    }
}
