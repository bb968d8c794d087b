package dev.sluice;

import dev.sluice.syntax.Address;
import java.util.List;

/** The owner of one or more addresses: it takes events from publishers into one log and serves subscribers from it. */
public interface Hub extends AutoCloseable {
    /** Binds with default options. See {@link #bind(List, Options)}. */
    static Hub bind(String address) {
        return bind(address, Options.defaults());
    }

    /** Binds one address. See {@link #bind(List, Options)}. */
    static Hub bind(String address, Options options) {
        return bind(List.of(address), options);
    }

    /**
     * Starts one hub on all the addresses, and returns when clients can connect. If one fails, none stays bound.
     *
     * @throws IllegalArgumentException if an address or a setting is wrong
     * @throws SluiceException if an address is taken or cannot be used
     */
    static Hub bind(List<String> addresses, Options options) {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("a hub needs at least one address, such as unix:/run/acme/bus");
        }
        List<Address> parsed = addresses.stream()
                .map(text -> Address.parse(text, options.settings()))
                .toList();
        return Transport.forScheme(parsed.get(0).scheme()).bind(parsed, options);
    }

    /** The bound addresses in the order given, without settings, and with the real port in place of port 0. */
    List<String> addresses();

    /**
     * The hub's state at this moment.
     *
     * @throws SluiceException if the hub is closed
     */
    Status status();

    /**
     * Replaces all the hub's rules. The new ones apply at once, to live connections and subscriptions too, whether they
     * allow more or less. Events that they hide are no gap, and a subscription that may see nothing for now stays open.
     * Events that were already on their way to a subscriber still arrive.
     *
     * @throws IllegalArgumentException if there is no rule, since a hub without rules allows everything
     * @throws SluiceException if the hub is closed, or its transport has no rules
     */
    default void replaceRules(List<Rule> rules) {
        throw new SluiceException(
                SluiceException.Reason.UNSUPPORTED,
                "this hub's transport cannot replace rules; bind a new hub with them");
    }

    /**
     * Waits until the hub has closed. A hub's threads are daemons, so a program that is only a hub calls this to stay alive.
     *
     * @throws SluiceException if a failure closed the hub, the thread is interrupted, or the transport cannot wait
     */
    default void awaitClosed() {
        throw new SluiceException(
                SluiceException.Reason.UNSUPPORTED,
                "this hub's transport has no awaitClosed; wait for its listener to be told CLOSED");
    }

    /**
     * Stops accepting events, delivers the log to connected subscribers and frees the addresses, within
     * {@code closeTimeout}. What is still undelivered then is logged. An interrupt counts as it
     * does in {@link Bus#close}. Closing again does nothing more.
     */
    @Override
    void close();
}
