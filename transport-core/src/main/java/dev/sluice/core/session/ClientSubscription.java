package dev.sluice.core.session;

import dev.sluice.Capability;
import dev.sluice.Gap;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.client.Progress;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.Backoff;
import dev.sluice.syntax.Text;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One subscription as the client's reader loop sees it: what has arrived, and how much more may. It belongs to that loop. */
final class ClientSubscription implements EventDecoder.Sink {
    /** From this hold on, the hub keeps events until they are handled, and so must hear of that promptly. */
    private static final Duration DURABLE_HOLD = Duration.ofMinutes(1);

    private static final Instant LATEST = Instant.ofEpochMilli(1L << 60);

    final DeliveryQueue queue;
    int id;

    private final Client client;
    private final Loop loop;
    private final SubscriptionTable table;
    private final EventDecoder decoder = new EventDecoder(this);
    private final Alarm retry;
    private final Backoff backoff;

    private Requests.Start start;
    private long epoch;
    private long position;
    private long count;

    private boolean live;
    private long hubEpoch;
    private int maxEventSize;
    private long window;

    /** The bytes of all the events that were ever queued. */
    private long queuedBytes;

    /** Turns bytes handled into bytes sent on this connection: those queued before it, less those sent and never queued. */
    private long creditBase;

    private boolean reportDue;
    private boolean unposted;

    /** The hub's last reason for refusing it, while it is asking again. */
    private @Nullable SluiceException refusal;

    ClientSubscription(Client client, Loop reader, SubscriptionTable table, DeliveryQueue queue) {
        this.client = client;
        this.loop = reader;
        this.table = table;
        this.queue = queue;
        this.retry = new Alarm(reader, () -> table.request(this));
        this.backoff = new Backoff(reader::jitter);
        SubscribeOptions options = queue.options();
        Optional<Instant> time = options.startTime();
        Cursor cursor = time.isPresent()
                ? new Cursor(0, millisOf(time.get()))
                : options.cursor().map(Cursor::parse).orElse(Cursor.NONE);
        this.epoch = cursor.epoch();
        this.position = cursor.position();
        this.start = time.isPresent()
                ? Requests.Start.TIME
                : epoch != 0
                        ? Requests.Start.CURSOR
                        : options.isFromStart() ? Requests.Start.OLDEST : Requests.Start.NOW;
        queue.advance(place());
    }

    /** Whether it has yet to be told where a time is in the log. */
    boolean startsAtTime() {
        return start == Requests.Start.TIME;
    }

    Requests.Subscribe request(Greetings.Welcome hub) {
        hubEpoch = hub.epoch();
        maxEventSize = hub.maxEventSize();
        window = client.flowControl().window();
        Duration hold = queue.options().hold().orElse(client.settings().hold());
        queue.watch(
                Math.max(1, window / 4),
                hold.compareTo(DURABLE_HOLD) >= 0,
                urgent -> loop.execute(() -> table.report(this, urgent)));
        creditBase = queuedBytes;
        return new Requests.Subscribe(
                id,
                start,
                new Cursor(epoch, position),
                count,
                credit(queue.progress()),
                hold.toDays() < 365 ? hold.plusNanos(999_999) : Duration.ofDays(365),
                queue.options().patterns());
    }

    void onSubscribed(Replies.Subscribed reply) {
        if (live) {
            throw Wire.violation("the hub confirms subscription " + id + " twice");
        }
        boolean resumed = start == Requests.Start.RESUME;
        live = true;
        start = Requests.Start.RESUME;
        epoch = hubEpoch;
        position = reply.position();
        Gap.Cause cause = reply.gap();
        if (cause == null) {
            queue.advance(place());
        } else {
            queue.post(new Gap(cause, OptionalLong.empty()), place());
        }
        queue.onLive();
        if (refusal != null) {
            refusal = null;
            backoff.reset();
            warn("the hub has let it in again");
        }
        if (resumed) {
            table.report(this, true);
        }
    }

    /** Is told that the hub refuses it, and says whether it will ask again. */
    boolean retryLater(SluiceException reason) {
        if (start != Requests.Start.RESUME || !queue.options().capabilities().contains(Capability.RETRY_WHEN_REFUSED)) {
            return false;
        }
        onCut();
        if (refusal == null || !Objects.equals(refusal.getMessage(), reason.getMessage())) {
            warn("the hub refuses it, so it gets nothing for now and keeps asking: " + reason.getMessage());
        }
        refusal = reason;
        retry.ensure(backoff.nextNanos(SluiceException.Reason.DENIED, 0));
        return true;
    }

    void warn(String text) {
        client.warn(
                "The subscription to " + Text.quote(queue.options().patterns().get(0)) + ": " + text);
    }

    void onBytes(ByteBuffer in) {
        requireLive();
        decoder.read(in, maxEventSize);
    }

    @Override
    public void onEvents(byte[] bytes, int events, long end) {
        position = end;
        count += events;
        queuedBytes += bytes.length;
        queue.stage(new EventBatch(bytes, events, epoch, end));
        if (!unposted) {
            unposted = true;
            table.postLater(this);
        }
    }

    @Override
    public void onNoRoom(int size, long end) {
        position = end;
        count++;
        creditBase -= size;
        queue.post(new Gap(Gap.Cause.UNREADABLE, OptionalLong.of(1)), place());
        warn("an event of " + size + " bytes is lost, since the heap has no room for it; raise -Xmx,"
                + " or lower maxEventSize on the hub");
        table.report(this, true);
    }

    /** Hands what has arrived to the consumer. Once for each read is enough, and each time may cost a thread's wake-up. */
    void post() {
        if (unposted) {
            unposted = false;
            queue.postStaged();
            if (!reportDue) {
                reportDue = true;
                table.report(this, false);
            }
        }
    }

    void onMark(Replies.Mark mark) {
        requireLive();
        post();
        position = mark.position();
        queue.advance(place());
        if (mark.probe()) {
            table.report(this, true);
        }
    }

    void onGap(Replies.GapFrame gap) {
        requireLive();
        post();
        creditBase -= decoder.abandon();
        position = gap.position();
        if (gap.count() > count) {
            queue.post(new Gap(Gap.Cause.OVERRUN, OptionalLong.of(gap.count() - count)), place());
            count = gap.count();
        } else {
            queue.advance(place());
        }
        table.report(this, true);
    }

    void onCut() {
        post();
        live = false;
        retry.cancel();
        decoder.abandon();
    }

    void reportTo(Connection connection) {
        reportDue = false;
        if (live) {
            Progress progress = queue.progress();
            Position handled = progress.handled();
            connection.send(new Requests.Progress(
                    id,
                    position,
                    count,
                    credit(progress),
                    progress.queuedEvents(),
                    progress.oldestMillis(),
                    progress.republishes(),
                    handled.epoch() == epoch ? Math.min(handled.offset(), position) : 0));
        }
    }

    private static long millisOf(Instant time) {
        return time.isBefore(Instant.EPOCH) ? 0 : time.isAfter(LATEST) ? LATEST.toEpochMilli() : time.toEpochMilli();
    }

    private Position place() {
        return new Position(epoch, position);
    }

    private long credit(Progress progress) {
        return Math.max(0, progress.handledBytes() + window - creditBase);
    }

    private void requireLive() {
        if (!live) {
            throw Wire.violation("the hub sends for subscription " + id + " before confirming it");
        }
    }
}
