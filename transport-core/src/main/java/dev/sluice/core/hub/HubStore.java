package dev.sluice.core.hub;

import dev.sluice.SluiceException;
import dev.sluice.core.hub.shared.HubConfig;
import dev.sluice.core.hub.store.EventSource;
import dev.sluice.core.hub.store.Store;
import java.util.function.Consumer;

/** A store that is opened before its hub exists, since the hub's log starts where the store ends. Thread-safe. */
public final class HubStore {
    private final Store store;
    private volatile EventSource events = (position, target, at, length) -> {
        throw new IllegalStateException("the store has no hub yet");
    };
    private volatile Runnable onProgress = () -> {};

    /**
     * Opens the store that the settings name. Only the store's writing thread may call.
     *
     * @param warn takes lines for the log
     * @param fail is told that the store writes no more, and must stop the hub
     */
    public HubStore(
            HubConfig config,
            long epoch,
            Store.Platform platform,
            Consumer<String> warn,
            Consumer<SluiceException> fail) {
        this.store = Store.open(
                config.store().orElseThrow(),
                platform,
                epoch,
                config.maxEventSize(),
                (position, target, at, length) -> events.get(position, target, at, length),
                new Store.Listener() {
                    @Override
                    public void onProgress() {
                        onProgress.run();
                    }

                    @Override
                    public void onWarning(String line) {
                        warn.accept(line);
                    }

                    @Override
                    public void onFailure(SluiceException cause) {
                        fail.accept(cause);
                    }
                });
    }

    /** Stores what is left, and unlocks the directory. Only the store's writing thread may call. */
    public void close() {
        store.close();
    }

    Store store() {
        return store;
    }

    void serve(EventSource log, Runnable listener) {
        events = log;
        onProgress = listener;
    }
}
