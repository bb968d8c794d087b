package dev.sluice;

import dev.sluice.syntax.Address;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A client of a hub. It is thread-safe, reconnects by itself, and may be called from its own handlers, listeners and
 * futures. Every call that blocks has a deadline, and when interrupted throws {@link SluiceException.Reason#INTERRUPTED}
 * with the thread's flag still set.
 *
 * <p>Events enter the hub's log in the order in which this client published them. Each ends as accepted, refused or
 * unknown. A receipt reports its own event's outcome; {@link #flush} and {@link #close} report every other failure.
 */
public interface Bus extends AutoCloseable {
    /** Connects with default options. See {@link #connect(String, Options)}. */
    static Bus connect(String address) {
        return connect(address, Options.defaults());
    }

    /**
     * Connects to the hub at an address such as {@code unix:/run/acme/bus?sndbuf=8KiB}, waiting at most
     * {@code connectTimeout}. With {@code lazy=true} it returns at once and connects when the hub appears.
     *
     * @throws IllegalArgumentException if the address or a setting is wrong
     * @throws SluiceException if the hub cannot be reached
     */
    static Bus connect(String address, Options options) {
        Address parsed = Address.parse(address, options.settings());
        return Transport.forScheme(parsed.scheme()).connect(parsed, options);
    }

    /** Encodes the map and publishes it as {@link #publish(String, Payload)} does. */
    default void publish(String tag, Map<?, ?> data) {
        publish(tag, Payload.of(data));
    }

    /**
     * Queues an event, waiting at most {@code publishTimeout} for room, in turn with other threads. If this throws, the
     * event was not queued.
     *
     * @throws IllegalArgumentException unless the tag is 1 to 1,024 bytes of UTF-8 with no control character
     * @throws SluiceException if the payload is too large, the queue stays full or the bus is closed
     */
    void publish(String tag, Payload payload);

    /** Queues an event as {@link #publish(String, Payload)} does, but never waits: false means no room now. */
    boolean tryPublish(String tag, Payload payload);

    /**
     * Queues an event as {@link #publish(String, Payload)} does, waiting and throwing alike. The future completes when
     * the hub has accepted the event, and fails with a {@link SluiceException} when it was refused or its outcome is
     * unknown. Cancelling the future does not withdraw the event.
     */
    CompletableFuture<Void> publishWithReceipt(String tag, Payload payload);

    /**
     * Queues an event as {@link #publishWithReceipt(String, Payload)} does, but waits at most this long for room. With
     * zero it never blocks. It needs {@link Capability#RECEIPT_TIMEOUT}.
     *
     * @throws SluiceException with {@link SluiceException.Reason#QUEUE_FULL} if there was no room in time
     */
    default CompletableFuture<Void> publishWithReceipt(String tag, Payload payload, Duration timeout) {
        throw Capability.RECEIPT_TIMEOUT.unsupported();
    }

    /**
     * Queues an event with {@linkplain Headers headers}, as {@link #publish(String, Payload)} does. Unless the map is empty
     * it needs {@link Capability#HEADERS}. An event that was queued before the hub turned out to lack that fails as a
     * refused one does.
     *
     * @throws IllegalArgumentException if the headers break the rules of {@link Headers}
     */
    default void publish(String tag, Payload payload, Map<String, String> headers) {
        if (!headers.isEmpty()) {
            throw Capability.HEADERS.unsupported();
        }
        publish(tag, payload);
    }

    /** Queues an event as {@link #publish(String, Payload, Map)} does, with a {@linkplain #publishWithReceipt(String, Payload) receipt}. */
    default CompletableFuture<Void> publishWithReceipt(String tag, Payload payload, Map<String, String> headers) {
        if (!headers.isEmpty()) {
            throw Capability.HEADERS.unsupported();
        }
        return publishWithReceipt(tag, payload);
    }

    /** Queues an event with headers and a receipt, {@linkplain #publishWithReceipt(String, Payload, Duration) waiting at most this long}. */
    default CompletableFuture<Void> publishWithReceipt(
            String tag, Payload payload, Map<String, String> headers, Duration timeout) {
        if (!headers.isEmpty()) {
            throw Capability.HEADERS.unsupported();
        }
        return publishWithReceipt(tag, payload, timeout);
    }

    /** Flushes with {@code publishTimeout} as the deadline. See {@link #flush(Duration)}. */
    void flush();

    /**
     * Waits until every event published before this call has an outcome. Timing out cancels nothing.
     * Receipts complete on other threads, perhaps just after this returns, so join one to learn its outcome.
     *
     * @throws SluiceException on timeout, or for the events without a receipt that failed and were not reported yet
     */
    void flush(Duration timeout);

    /** Subscribes to one {@code fnmatch} pattern. See {@link #subscribe(SubscribeOptions, Handler)}. */
    default Subscription subscribe(String pattern, Handler handler) {
        return subscribe(SubscribeOptions.of(pattern), handler);
    }

    /**
     * Returns when the subscription is live: every matching event published from then on reaches the handler once, in
     * the log's order, or a {@link Gap} stands in its place.
     *
     * @throws SluiceException if it is refused or not live within {@code connectTimeout}; nothing is left behind
     */
    Subscription subscribe(SubscribeOptions options, Handler handler);

    /**
     * Subscribes without waiting, for as long as the hub takes to appear. The future completes when the subscription is
     * live, and cancelling it withdraws the subscription. To get what this client publishes meanwhile, use
     * {@link SubscribeOptions#fromStart}.
     */
    CompletableFuture<Subscription> subscribeAsync(SubscribeOptions options, Handler handler);

    /**
     * Joins a group, and makes it if there is none. Each of the group's events goes to one member, and is acknowledged when
     * the handler returns. If the handler throws, runs out of time or is cut off, the event goes out again, and after
     * {@value Membership#MAX_ATTEMPTS} attempts it becomes a dead letter. Closing the subscription leaves the group, which
     * keeps its position; the subscription's own cursor is empty. It needs {@link Capability#GROUPS}.
     *
     * @param options the patterns, which must be the group's; the start counts only if the group is new
     * @throws SluiceException if it is refused or not live within {@code connectTimeout}
     */
    default Subscription join(Membership membership, SubscribeOptions options, Handler handler) {
        throw Capability.GROUPS.unsupported();
    }

    /** Joins a group as {@link #join} does, and waits for the hub as {@link #subscribeAsync} does. */
    default CompletableFuture<Subscription> joinAsync(
            Membership membership, SubscribeOptions options, Handler handler) {
        throw Capability.GROUPS.unsupported();
    }

    /**
     * Deletes a group with its position, and says whether there was one. Its members end with
     * {@link SluiceException.Reason#CLOSED}. It needs {@link Capability#GROUPS}.
     *
     * @throws SluiceException if the hub does not allow it, or does not answer within {@code connectTimeout}
     */
    default boolean deleteGroup(String name) {
        throw Capability.GROUPS.unsupported();
    }

    /** Opens an inbox for one {@code fnmatch} pattern. See {@link #inbox(SubscribeOptions)}. */
    default Inbox inbox(String pattern) {
        return inbox(SubscribeOptions.of(pattern));
    }

    /** Subscribes as {@link #subscribe(SubscribeOptions, Handler)} does, for a caller that polls. */
    Inbox inbox(SubscribeOptions options);

    /** Subscribes as {@link #subscribeAsync} does, for a caller that polls. */
    CompletableFuture<Inbox> inboxAsync(SubscribeOptions options);

    /**
     * Starts forwarding this bus's matching events to another hub, and returns without waiting for either. Between hubs with
     * stores each event arrives once and in order, whatever is killed. A new name starts at the oldest event. What is lost on
     * the way is a {@link Gap} for the target's subscribers. The target needs {@link Capability#BRIDGES}.
     *
     * @param target a bus as {@link #connect} returned it, which others may use meanwhile
     * @throws SluiceException if the target is known to lack the capability, or either bus is closed
     */
    default Bridge bridgeTo(Bus target, BridgeOptions options) {
        throw Capability.BRIDGES.unsupported();
    }

    /**
     * Asks the hub for its status, waiting at most {@code connectTimeout}.
     *
     * @throws SluiceException if the hub does not answer or does not allow it
     */
    Status status();

    /**
     * The state of the connection now. It is {@code CLOSED} from the moment that a close or a failure begins. It never
     * blocks, and needs {@link Capability#COUNTERS}.
     */
    default StateListener.State state() {
        throw Capability.COUNTERS.unsupported();
    }

    /**
     * What this bus has counted. It asks the hub nothing, so it answers at once, while disconnected and after the close too.
     * It needs {@link Capability#COUNTERS}.
     */
    default Counters counters() {
        throw Capability.COUNTERS.unsupported();
    }

    /**
     * Sends a request to one {@linkplain #serve server} whose pattern matches the tag, and waits for the reply, which has
     * the request's tag, the server as its sender, and an empty cursor. A request is never run twice. It passes the log
     * and the publish queue by, so it is in no order with events or other requests. While there is no hub it waits for
     * one. It needs {@link Capability#REQUESTS}, and the right to publish the tag.
     *
     * @throws IllegalArgumentException if the tag is wrong or the timeout is not positive
     * @throws SluiceException with {@code NO_SERVER} at once if no server matches, {@code SERVER_FAILED} if the responder
     *     threw, {@code OUTCOME_UNKNOWN} if the server or this client was cut off meanwhile, or {@code TIMEOUT}
     */
    default Event request(String tag, Payload payload, Duration timeout) {
        throw Capability.REQUESTS.unsupported();
    }

    /**
     * Sends a request as {@link #request} does, but never blocks. The future fails where that would throw a
     * {@link SluiceException}, except that a missing capability may throw at once. Cancelling it withdraws the request,
     * unless the responder has begun.
     */
    default CompletableFuture<Event> requestAsync(String tag, Payload payload, Duration timeout) {
        throw Capability.REQUESTS.unsupported();
    }

    /**
     * Answers requests whose tags match an {@code fnmatch} pattern, and returns when the hub sends them here. Servers that
     * match the same tag share its requests. After a cut it serves again by itself. Closing it lets running responders
     * reply. It needs {@link Capability#REQUESTS}.
     *
     * @throws SluiceException if it is refused or not live within {@code connectTimeout}; nothing is left behind
     */
    default Subscription serve(String pattern, Responder responder) {
        throw Capability.REQUESTS.unsupported();
    }

    /** Serves as {@link #serve} does, without waiting, for as long as the hub takes to appear. Cancelling withdraws it. */
    default CompletableFuture<Subscription> serveAsync(String pattern, Responder responder) {
        throw Capability.REQUESTS.unsupported();
    }

    /**
     * The connected clients, this one included, in the order in which they joined. It needs {@link Capability#PRESENCE},
     * and the right to read the status.
     *
     * @throws SluiceException if the hub refuses, or does not answer within {@code connectTimeout}
     */
    default List<Presence> present() {
        throw Capability.PRESENCE.unsupported();
    }

    /**
     * Tells the listener who is {@link #present}, and then of each join and leave, with nothing missed between. It returns
     * when the snapshot has arrived, perhaps before the listener has it.
     *
     * @throws SluiceException as {@link #present} does; nothing is left behind
     */
    default Subscription watchPresence(PresenceListener listener) {
        throw Capability.PRESENCE.unsupported();
    }

    /** Watches as {@link #watchPresence} does, without waiting, for as long as the hub takes to appear. Cancelling withdraws it. */
    default CompletableFuture<Subscription> watchPresenceAsync(PresenceListener listener) {
        throw Capability.PRESENCE.unsupported();
    }

    /** Whether this bus can do something that not every transport can. */
    default boolean supports(Capability capability) {
        return false;
    }

    /**
     * Stops deliveries, lets running handlers finish and publish, then flushes, all within {@code closeTimeout}. It
     * keeps the last fifth of that time, at most a second, for interrupting handlers and ending threads. However short
     * the timeout, it waits up to 250 ms for interrupted handlers, and up to a second for its own threads. Blocked
     * callers wake with {@link SluiceException.Reason#CLOSED}. An interrupt ends the waiting, but
     * a flag that was set before the call does not; either stays set. The bus is closed even if this throws.
     *
     * <p>A close that meets another waits for it and has the same outcome; from a handler, a listener or a future's
     * continuation it returns at once instead, and reports nothing. A later close does nothing.
     *
     * @throws SluiceException naming failed events not yet reported, unconfirmed events, and handlers still running
     */
    @Override
    void close();
}
