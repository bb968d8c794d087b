package dev.sluice.nats;

import dev.sluice.Capability;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.runtime.Deadline;
import io.nats.client.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subscription. It keeps a {@link Feed} going from its {@link Place}. Retention removes messages without telling a
 * consumer, so what arrives after a jump in a filtered feed is held until a newer view shows the stream's oldest message,
 * and whether a bridge has marked a gap.
 */
final class NatsSubscription implements Receiver, Feed.Listener {
    private static final Duration REFUSED_PAUSE = Duration.ofSeconds(2);

    /** A quiet subscription's cursor follows the stream when it lags by this share of it, or for this long. */
    private static final int LAG_SHARE = 16;

    private static final Duration LAG_TIME = Duration.ofSeconds(30);

    private final Context context;
    private final DeliveryQueue queue;
    private final Selection selection;
    private final Place place;
    private final Consumer<StreamView> opener = this::openFeed;
    private final Consumer<StreamView> checker = this::onChecked;
    private final Queue<Arrival> held = new ArrayDeque<>();
    private Runnable cancelRetry = () -> {};
    private Deadline viewIsFresh = Deadline.after(Duration.ZERO);
    private @Nullable StreamView stream;
    private @Nullable Feed feed;
    private GapSearch marks;
    private long heldBytes;
    /** How many of the held arrivals are older than the view that has been asked for. */
    private int checking;
    /** Whether the feed's consumer is known to be on the stream that the place is in, and not on a successor. */
    private boolean sameStream;

    private boolean live;

    /** Any thread may make one. */
    NatsSubscription(Context context, DeliveryQueue queue) {
        this.context = context;
        this.queue = queue;
        this.selection = new Selection(queue.options().patterns(), context.subjects());
        this.marks = new GapSearch(context, selection);
        this.place = new Place(queue, selection);
        queue.watch(context.client().settings().window() / 4 + 1, false, urgent -> {
            if (urgent) {
                context.loop().execute(this::onProgress);
            }
        });
    }

    @Override
    public void open() {
        close();
        context.stream().ask(opener);
    }

    @Override
    public void close() {
        cancelRetry.run();
        context.stream().forget(opener);
        context.stream().forget(checker);
        held.clear();
        heldBytes = 0;
        checking = 0;
        sameStream = false;
        if (feed != null) {
            feed.close();
            feed = null;
        }
    }

    @Override
    public void onStarted(long sequence) {
        place.startTime().ifPresent(time -> place.startAt(sequence, time, Objects.requireNonNull(stream)));
        live = true;
        queue.onLive();
        pull();
    }

    @Override
    public void onArrival(long sequence, @Nullable Message message) {
        if (held.isEmpty() && sameStream && !place.needsView(sequence, message)) {
            place.advance(sequence, message, 0);
        } else if (message != null || isWorthAView(sequence)) {
            held.add(new Arrival(sequence, message));
            heldBytes += message == null ? 0 : NatsEvent.costOf(message);
            check();
        }
        pull();
    }

    @Override
    public void onPullEnded() {
        pull();
    }

    @Override
    public void onLost() {
        reopenAfter(StreamReader.PAUSE);
    }

    @Override
    public void onRefused(Reply refusal) {
        SluiceException cause = refusal.failure("subscribe to " + selection);
        boolean patient = cause.reason() == Reason.LIMIT
                || queue.options().capabilities().contains(Capability.RETRY_WHEN_REFUSED);
        if (live && patient) {
            context.client().warn("Trying again, since the client " + cause.getMessage());
            reopenAfter(REFUSED_PAUSE);
        } else {
            close();
            queue.fail(cause);
        }
    }

    private void openFeed(StreamView view) {
        remember(view);
        Optional<Instant> time = place.startTime();
        if (time.isPresent() || place.settleIn(view)) {
            marks = new GapSearch(context, selection);
            feed = new Feed(context, view.link(), this);
            feed.open(selection, time.map(StartPoint::at).orElseGet(() -> StartPoint.after(place.sequence())));
        } else {
            onLost();
        }
    }

    private boolean isWorthAView(long sequence) {
        StreamView last = Objects.requireNonNull(stream);
        long lag = sequence - place.sequence();
        return held.isEmpty()
                && lag > 0
                && (!selection.isFiltered()
                        || lag >= (last.last() - last.dropped()) / LAG_SHARE
                        || viewIsFresh.leftNanos() == 0);
    }

    private void check() {
        if (checking == 0 && !held.isEmpty()) {
            checking = held.size();
            context.stream().ask(checker);
        }
    }

    private void onChecked(StreamView view) {
        if (view.epoch() != place.epoch()) {
            open();
            return;
        }
        remember(view);
        Feed checked = Objects.requireNonNull(feed);
        long upTo = held.stream().skip(checking - 1L).findFirst().orElseThrow().sequence;
        marks.cover(
                view,
                place.sequence(),
                upTo,
                () -> ifCurrent(checked, () -> release(view)),
                failure -> ifCurrent(checked, this::onLost));
    }

    private void ifCurrent(Feed checked, Runnable task) {
        if (checked.equals(feed)) {
            task.run();
        }
    }

    /** Posts the arrivals that are older than the view. */
    private void release(StreamView view) {
        sameStream = true;
        for (; checking > 0; checking--) {
            Arrival next = held.remove();
            marks.take(next.sequence).forEach((sequence, mark) -> place.advanceToMark(sequence, mark, view.dropped()));
            heldBytes -= next.message == null ? 0 : NatsEvent.costOf(next.message);
            place.advance(next.sequence, next.message, view.dropped());
        }
        check();
        pull();
    }

    private void onProgress() {
        queue.progress();
        pull();
    }

    private void pull() {
        long window = context.client().settings().window();
        if (feed != null && !feed.isPulling()) {
            long room = window - queue.queuedBytes() - heldBytes;
            if (room > window / 2) {
                feed.pull(room);
            }
        }
    }

    private void remember(StreamView view) {
        stream = view;
        viewIsFresh = Deadline.after(LAG_TIME);
    }

    private void reopenAfter(Duration pause) {
        close();
        cancelRetry = context.loop().after(pause, this::open);
    }

    private record Arrival(long sequence, @Nullable Message message) {}
}
