package dev.sluice.client;

import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.Status;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A transport's half of one bus. It takes events from the {@link PublishQueue} and puts events into each subscription's
 * {@link DeliveryQueue}.
 *
 * <p>Any thread may call, several at once. No method may block, but for {@link #release}, and none may throw unless it
 * says so. A session may call its {@link Client} and its queues from inside these methods. Later versions add default
 * methods only.
 */
public interface Session {
    /**
     * Starts connecting, and keeps trying until {@link #stop}. It is called once, and first. The session reports each
     * outcome through {@link Client#onConnected} and {@link Client#onDisconnected}.
     */
    void start();

    /**
     * Checks an event on its publisher's thread, and returns the payload to queue. The tag is valid.
     *
     * @throws dev.sluice.SluiceException if it is known already that the event cannot be sent; it is then not queued
     */
    default Payload prepare(String tag, Payload payload) {
        return payload;
    }

    /** Is told that the publish queue has a new event of this many payload bytes. */
    void onQueued(int size);

    /** Is told that somebody is waiting for {@linkplain PublishQueue#awaited outcomes}, which should not be put off. */
    default void onAwaited() {}

    /**
     * Is told that {@link FlowControl#claim} may have changed. The call may come from inside {@link PublishQueue#settle},
     * or from inside another bus's {@link FlowControl#setPressure}.
     */
    default void onClaimChanged() {}

    /**
     * The options of a subscription that it honours, beyond those of version 0.1.0. The bus refuses any other by name, so
     * an option that is added later never reaches a session that would ignore it.
     */
    default Set<Capability> capabilities() {
        return Set.of();
    }

    /** The refusal of something that is not among its {@link #capabilities} just now. */
    default SluiceException unsupported(Capability capability) {
        return capability.unsupported();
    }

    /**
     * Opens a subscription, and in time calls {@link DeliveryQueue#onLive} or {@link DeliveryQueue#fail}. While there is no
     * hub it waits for one, and after a cut it resumes by itself.
     *
     * @throws IllegalArgumentException if the options' cursor is none of this transport's
     * @throws dev.sluice.SluiceException if it is known already that the subscription cannot be had
     */
    void subscribe(DeliveryQueue subscription);

    /** Ends a subscription. It is called once for each that {@link #subscribe} took, even if that has failed since. */
    void unsubscribe(DeliveryQueue subscription);

    /** The text that users store for a position. It is empty on a transport that keeps no log. */
    default String cursor(Position position) {
        return "";
    }

    /**
     * What names the hub in {@code via} headers. It is the same for all the hub's clients, and lasts as long as its log does.
     * It is zero on a transport that has none, and must be known before the first delivery and before a claim is answered.
     */
    default long hubId() {
        return 0;
    }

    /**
     * Asks the hub to replace a bridge's state with what {@link BridgeState#claimedBy} makes of it, and to answer with
     * that. It waits out cuts, and the bridge cancels the future when it gives up. A session with {@link Capability#BRIDGES}
     * implements this and {@link #hubId}, and takes {@link BridgeStep}s from the publish queue.
     */
    default CompletableFuture<BridgeState> claimBridge(BridgeClaim claim) {
        return CompletableFuture.failedFuture(Capability.BRIDGES.unsupported());
    }

    /**
     * Asks for the hub's status. The bus cancels the future when its caller gives up.
     *
     * @throws dev.sluice.SluiceException if it is known already that there will be no answer
     */
    CompletableFuture<Status> status();

    /**
     * Deletes a group, and says whether there was one. The bus cancels the future when its caller gives up. It is called
     * only with {@link Capability#GROUPS}, with which {@link #subscribe} must also honour {@link DeliveryQueue#membership}.
     */
    default CompletableFuture<Boolean> deleteGroup(String name) {
        throw unsupported(Capability.GROUPS);
    }

    /**
     * Sends a request at most once, and fails the future for whatever goes wrong. While there is no hub it waits for one.
     * The bus fails or cancels the future when its caller gives up. It is called only with {@link Capability#REQUESTS}.
     *
     * @param nested whether a responder makes it; it must then not wait behind requests that may be waiting for it
     */
    default CompletableFuture<Event> request(String tag, Payload payload, boolean nested) {
        throw Capability.REQUESTS.unsupported();
    }

    /** Opens a server, and in time calls {@link Server#onLive} or {@link Server#fail}. After a cut it serves again. */
    default void serve(Server server) {
        throw Capability.REQUESTS.unsupported();
    }

    /** Ends a server. It is called once for each that {@link #serve} took. Its running responders still answer. */
    default void unserve(Server server) {}

    /** Completes when the hub has the replies given so far, or never can. The bus calls it once, before {@link #stop}. */
    default CompletableFuture<Void> flushReplies() {
        return CompletableFuture.completedFuture(null);
    }

    /** Opens a watch of presence, and in time gives it a snapshot or fails it. After a cut it gives a new snapshot. */
    default void watch(PresenceWatch watch) {
        throw Capability.PRESENCE.unsupported();
    }

    /** Ends a watch. It is called once for each that {@link #watch} took. */
    default void unwatch(PresenceWatch watch) {}

    /** Why a wait may have been in vain, and what to do about it. This ends each message about a timeout. */
    String diagnosis();

    /**
     * Says goodbye and disconnects, within the timeout. It is called once. When the future completes, the session must
     * have stopped using the publish queue, since the bus then fails whatever is left there.
     */
    CompletableFuture<Void> stop(Duration timeout);

    /** Ends the session's own threads, and may wait for them until the timeout. It is called once, after {@link #stop}. */
    default void release(Duration timeout) {}

    /**
     * Runs a short task on a thread that the session has already. The bus needs this to report that the JVM can start no
     * thread, and for a session that {@link #runsHandlers}. By default the task runs at once.
     */
    default void execute(Runnable task) {
        task.run();
    }

    /**
     * Whether handlers that have no executor run through {@link #execute}, because their user has promised that they do not
     * block. That must then queue them for a thread which serves no other bus. The answer may not change.
     */
    default boolean runsHandlers() {
        return false;
    }
}
