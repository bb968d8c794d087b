package dev.sluice.core.session;

import dev.sluice.Gap;
import dev.sluice.SubscribeOptions;
import dev.sluice.core.client.Client;
import dev.sluice.core.client.DeliveryBatch;
import dev.sluice.core.client.Mailbox;
import dev.sluice.core.wire.Connection;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Replies;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One subscription as the client's reader loop sees it: what has arrived, and how much more may. It belongs to that loop. */
final class ClientSubscription {
    final Mailbox mailbox;
    int id;

    private final Client client;
    private final Receiving receiving;
    private final DeliveryBatch.Chain arrived = new DeliveryBatch.Chain();
    private final ByteBuffer lengths = ByteBuffer.allocate(Long.BYTES);

    private Requests.Start start;
    private long epoch;
    private long position;
    private long count;

    private boolean live;
    private long hubEpoch;
    private int maxEventSize;
    private long window;

    /** The bytes of all events posted, and how many of them came before this connection or are owed by an aborted one. */
    private long posted;

    private long creditBase;
    private long consumed;
    private boolean reportDue;
    private boolean unposted;

    private byte @Nullable [] partial;
    private int filled;

    ClientSubscription(Client client, Receiving receiving, Mailbox mailbox) {
        this.client = client;
        this.receiving = receiving;
        this.mailbox = mailbox;
        SubscribeOptions options = mailbox.options();
        Cursor cursor = options.cursor().map(Cursor::parse).orElse(Cursor.NONE);
        this.epoch = cursor.epoch();
        this.position = cursor.position();
        this.start =
                epoch != 0 ? Requests.Start.CURSOR : options.isFromStart() ? Requests.Start.OLDEST : Requests.Start.NOW;
        mailbox.advance(cursor);
    }

    Requests.Subscribe request(Greetings.Welcome hub) {
        hubEpoch = hub.epoch();
        maxEventSize = hub.maxEventSize();
        // What a handler has queued may come back as its output, so it must be small beside the log.
        window = Math.max(1, Math.min(client.config().window(), hub.logSize() / 16));
        mailbox.watch(Math.max(1, window / 4), urgent -> client.reader().execute(() -> receiving.report(this, urgent)));
        creditBase = posted;
        Duration hold = mailbox.options().hold().orElse(client.config().hold());
        return new Requests.Subscribe(
                id,
                start,
                new Cursor(epoch, position),
                count,
                credit(mailbox.report()),
                hold.toDays() < 365 ? hold.plusNanos(999_999) : Duration.ofDays(365),
                mailbox.options().patterns());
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
            mailbox.advance(new Cursor(epoch, position));
        } else {
            mailbox.post(new Gap(cause, OptionalLong.empty()), new Cursor(epoch, position));
        }
        mailbox.onLive();
        if (resumed) {
            receiving.report(this, true);
        }
    }

    void onBytes(ByteBuffer in) {
        requireLive();
        while (in.hasRemaining()) {
            take(in);
        }
    }

    /** Hands what has arrived to the consumer. Once for each read is enough, and each time may cost a thread's wake-up. */
    void post() {
        if (unposted) {
            unposted = false;
            mailbox.post(arrived);
            if (!reportDue) {
                reportDue = true;
                receiving.report(this, false);
            }
        }
    }

    void onMark(Replies.Mark mark) {
        requireLive();
        post();
        position = mark.position();
        mailbox.advance(new Cursor(epoch, position));
        if (mark.probe()) {
            receiving.report(this, true);
        }
    }

    void onJump(Replies.GapFrame jump) {
        requireLive();
        post();
        creditBase -= partial != null ? filled : lengths.position();
        dropPartial();
        position = jump.position();
        if (jump.count() > count) {
            mailbox.post(
                    new Gap(Gap.Cause.OVERRUN, OptionalLong.of(jump.count() - count)), new Cursor(epoch, position));
            count = jump.count();
        } else {
            mailbox.advance(new Cursor(epoch, position));
        }
        receiving.report(this, true);
    }

    void onCut() {
        post();
        live = false;
        dropPartial();
    }

    void reportTo(Connection connection) {
        reportDue = false;
        if (!live) {
            return;
        }
        Mailbox.Report report = mailbox.report();
        connection.send(new Requests.Progress(
                id,
                position,
                count,
                credit(report),
                report.queuedEvents(),
                report.oldestMillis(),
                report.republishes(),
                position));
        if (report.republishes()) {
            client.outbox().onConsumed(report.consumedBytes() - consumed);
        }
        consumed = report.consumedBytes();
    }

    private long credit(Mailbox.Report report) {
        return Math.max(0, report.consumedBytes() + window - creditBase);
    }

    private void take(ByteBuffer in) {
        byte[] event = partial;
        if (event == null) {
            if (lengths.position() == 0 && in.remaining() >= Long.BYTES) {
                if (takeWhole(in)) {
                    return;
                }
                event = new byte[Envelope.checkedSize(in, in.position(), maxEventSize)];
                filled = 0;
            } else if (lengths.put(in.get()).hasRemaining()) {
                return;
            } else {
                event = Arrays.copyOf(lengths.array(), Envelope.checkedSize(lengths, 0, maxEventSize));
                filled = Long.BYTES;
                lengths.clear();
            }
        }
        int step = Math.min(event.length - filled, in.remaining());
        in.get(event, filled, step);
        filled += step;
        partial = filled < event.length ? event : null;
        if (partial == null) {
            add(event, 1, 0);
        }
    }

    /** Takes the small events that are here whole, if there are any, as one batch. */
    private boolean takeWhole(ByteBuffer in) {
        int first = in.position();
        int stop = Math.min(in.limit(), first + EventBatch.MAX_SHARED_BYTES);
        int events = 0;
        int last = first;
        int end = first;
        while (stop - end >= Long.BYTES) {
            int size = Envelope.checkedSize(in, end, maxEventSize);
            if (size > stop - end) {
                break;
            }
            events++;
            last = end;
            end += size;
        }
        if (events > 0) {
            byte[] bytes = new byte[end - first];
            in.get(bytes);
            add(bytes, events, last - first);
        }
        return events > 0;
    }

    private void add(byte[] bytes, int events, int lastAt) {
        position = ReceivedEvent.longAt(bytes, lastAt + Envelope.END);
        count += events;
        posted += bytes.length;
        arrived.add(new EventBatch(bytes, events, epoch, position));
        if (!unposted) {
            unposted = true;
            receiving.postLater(this);
        }
    }

    private void dropPartial() {
        partial = null;
        lengths.clear();
    }

    private void requireLive() {
        if (!live) {
            throw Wire.violation("the hub sends for subscription " + id + " before confirming it");
        }
    }
}
