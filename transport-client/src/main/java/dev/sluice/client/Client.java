package dev.sluice.client;

import dev.sluice.Bus;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.runtime.NonBlocking;
import dev.sluice.runtime.Platform;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** The bus as its {@link Session} sees it. Any thread may call, and only {@link #connect} blocks. */
public final class Client {
    private final ClientBus bus;
    private final PublishQueue publishQueue;
    private final FlowControl flowControl;

    Client(ClientBus bus, PublishQueue publishQueue, FlowControl flowControl) {
        this.bus = bus;
        this.publishQueue = publishQueue;
        this.flowControl = flowControl;
    }

    /**
     * Makes a bus and starts its session. Unless the client is lazy, it waits at most {@code connectTimeout} for the
     * first attempt, and closes the bus if that fails.
     *
     * @param address the hub's address for messages, without settings or secrets
     * @param sessions makes the session, which must do nothing until it is started
     * @throws IllegalArgumentException if the options have rules, which are for a hub
     * @throws SluiceException if the hub cannot be reached
     */
    public static Bus connect(
            String address, ClientSettings settings, Options options, Function<Client, Session> sessions) {
        NonBlocking.refuseWait("a new connection");
        return new ClientBus(address, settings, options, null, sessions).open();
    }

    /**
     * Makes a bus that starts no thread, for Sluice's own simulation. It is no API.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know that a method may be hidden.
    public static Bus simulate(
            Platform platform, ClientSettings settings, Options options, Function<Client, Session> sessions) {
        return new ClientBus("a simulated hub", settings, options, platform, sessions).open();
    }

    /** The client's settings. */
    public ClientSettings settings() {
        return bus.settings;
    }

    /** The events to send. */
    public PublishQueue publishQueue() {
        return publishQueue;
    }

    /** What a hub that pauses its publishers needs, so that no handler waits on itself. */
    public FlowControl flowControl() {
        return flowControl;
    }

    /**
     * Runs the transport's own tasks that may block, such as look-ups of names, on up to 64 daemon threads that handlers
     * cannot occupy. Closing the bus waits for them, and then interrupts them.
     */
    public Executor executor() {
        return bus.workers;
    }

    /** Says that the hub has answered. The listener and the log hear of it, if it is a change. */
    public void onConnected() {
        bus.connection.onConnected();
    }

    /**
     * Says that the connection was cut, or that an attempt failed. The listener and the log hear of it, if it is a change.
     * It fails a {@link #connect} that is waiting, unless its reason is {@code TIMEOUT}, which stands for a busy hub.
     */
    public void onDisconnected(SluiceException cause) {
        bus.connection.onDisconnected(cause);
    }

    /**
     * Does what {@link #onDisconnected} does, and runs the next attempt on the {@link #executor} after a pause, unless the
     * bus has closed. Pauses grow with each failure: to 1 s, to 10 s for {@code DENIED}, and to 30 s for {@code TIMEOUT}
     * and {@code LIMIT}.
     */
    public void reconnect(SluiceException cause, Runnable attempt) {
        bus.connection.reconnect(cause, attempt);
    }

    /** Logs a warning on another thread. Lines are rationed, so that a peer cannot flood the log. */
    public void warn(String line) {
        bus.log.warn(line);
    }

    /** Closes the bus with {@code FAILED}, for a cause that the session cannot go on from. */
    public void onFatal(Throwable cause) {
        bus.closer.onFatal(cause);
    }
}
