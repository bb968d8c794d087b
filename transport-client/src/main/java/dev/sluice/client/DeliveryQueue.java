package dev.sluice.client;

import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.consumer.Pressure;
import dev.sluice.syntax.Text;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One subscription as its session sees it. The handler or poller gets what is posted here, once and in order, on another
 * thread. The queue has no limit of its own: the session keeps {@link #queuedBytes} within the window, and posts a
 * {@link Gap} for whatever it loses. What is posted after the subscription has ended is dropped.
 *
 * <p>One thread at a time may stage, post and advance. Any thread may call the other methods, and none blocks.
 */
public final class DeliveryQueue {
    final Mailbox mailbox;
    final CompletableFuture<Void> live = new CompletableFuture<>();

    private final SubscribeOptions options;
    private final @Nullable Membership membership;
    private final BatchList staged = new BatchList();

    DeliveryQueue(SubscribeOptions options, Pressure pressure) {
        this(options, null, pressure);
    }

    DeliveryQueue(SubscribeOptions options, @Nullable Membership membership, Pressure pressure) {
        this.options = options;
        this.membership = membership;
        this.mailbox = new Mailbox(Text.quote(options.patterns().get(0)), pressure);
    }

    /** What was asked for. */
    public SubscribeOptions options() {
        return options;
    }

    /** Its terms, if it is a member of a group. A member is given {@link Assignment}s. */
    public Optional<Membership> membership() {
        return Optional.ofNullable(membership);
    }

    /** Says that no matching event will be missed from now on, which lets {@code subscribe} return. It may be repeated. */
    public void onLive() {
        live.complete(null);
    }

    /** Posts an event that takes this many bytes of the window, and the place just after it. */
    public void post(Event event, int cost, Position after) {
        stage(
                new DeliveryBatch(
                        1, cost, after.epoch(), after.offset(), event.time().toEpochMilli()) {
                    @Override
                    protected Delivery delivery() {
                        return event;
                    }
                });
        postStaged();
    }

    /** Posts a gap, and the place just after it. It merges with a gap of the same cause that is still last in the queue. */
    public void post(Gap gap, Position after) {
        post(gap, "", after);
    }

    /** Posts a gap that a bridge has brought, with its {@code via} header, by which further bridges keep it from circling. */
    public void post(Gap gap, String via, Position after) {
        postStaged();
        mailbox.receive(backlog -> backlog.add(gap, via, after));
    }

    /** Keeps a batch back until something is posted, so that many share one wake-up of the consumer. */
    public void stage(DeliveryBatch batch) {
        staged.add(batch);
    }

    /** Posts the staged batches. */
    public void postStaged() {
        if (staged.first != null) {
            mailbox.receive(backlog -> backlog.add(staged));
            staged.clear();
        }
    }

    /** Says that nothing matches between what was posted and this place. It also sets where a subscription starts. */
    public void advance(Position place) {
        postStaged();
        mailbox.receive(backlog -> backlog.advance(place.epoch(), place.offset()));
    }

    /** Ends the subscription. {@code subscribe} throws the cause, or the consumer meets it after what has been posted. */
    public void fail(SluiceException cause) {
        if (!live.completeExceptionally(cause)) {
            mailbox.fail(cause);
        }
    }

    /** Says that its handler's own events have filled the hub's log, so that the handler's next publish throws. */
    public void onJammed() {
        mailbox.source.onJammed();
    }

    /** The cost of the events that were posted and are not handled yet. */
    public long queuedBytes() {
        return mailbox.queuedBytes();
    }

    /** How far its consumer has come. After each call the watcher is told again. */
    public Progress progress() {
        return mailbox.progress();
    }

    /**
     * Asks to be told when there is {@link #progress}. That is urgent once this many bytes are handled, and when the
     * consumer first publishes.
     *
     * @param cursor whether it is urgent too when a backlog has gone, or its cursor's offset has moved by that much
     */
    public void watch(long bytes, boolean cursor, Watcher watcher) {
        mailbox.watch(bytes, cursor, watcher);
    }

    /** Is told of progress on the consumer's thread and under the queue's lock, so it must only hand the news on. */
    @FunctionalInterface
    public interface Watcher {
        /** Is told that a report is due, at once or in a while. */
        void onProgress(boolean urgent);
    }
}
