package dev.sluice.core.session;

import dev.sluice.Capability;
import dev.sluice.Delivery;
import dev.sluice.Gap;
import dev.sluice.Membership;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.client.Assignment;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Loop;
import dev.sluice.core.wire.Cursor;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.GroupFrames;
import dev.sluice.core.wire.GroupFrames.Outcome;
import dev.sluice.core.wire.Message;
import dev.sluice.core.wire.Requests;
import dev.sluice.core.wire.Wire;
import dev.sluice.runtime.Backoff;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One membership of a group, across cuts, and what it has not answered yet. It belongs to the reader loop. */
final class ClientMember implements EventDecoder.Sink {
    /** A group is there to complete its events, so by default publishers wait for it longer than for a subscription. */
    private static final Duration LEAST_DEFAULT_HOLD = Duration.ofMinutes(1);

    private static final Duration MAX_HOLD = Duration.ofDays(365);

    final DeliveryQueue queue;
    int id;

    private final Client client;
    private final MemberTable table;
    private final Membership membership;
    private final EventDecoder decoder = new EventDecoder(this);
    private final Set<Task> unanswered = new LinkedHashSet<>();
    private final Alarm retry;
    private final Backoff backoff;
    private Requests.Start start;
    private Cursor cursor;
    private long group;
    private long hubEpoch;
    private int maxEventSize;
    private boolean live;
    private boolean leaving;

    // These belong to the event that is arriving.
    private long key;
    private int attempt;

    ClientMember(Client client, Loop reader, MemberTable table, DeliveryQueue queue) {
        SubscribeOptions options = queue.options();
        this.client = client;
        this.table = table;
        this.queue = queue;
        this.membership = queue.membership().orElseThrow();
        if (options.startTime().isPresent()) {
            throw new SluiceException(
                    SluiceException.Reason.UNSUPPORTED,
                    "a group cannot start at a time; start it at the present, at the oldest event or after a cursor");
        }
        this.retry = new Alarm(reader, () -> table.request(this));
        this.backoff = new Backoff(reader::jitter);
        this.cursor = options.cursor().map(Cursor::parse).orElse(Cursor.NONE);
        this.start = cursor.epoch() != 0
                ? Requests.Start.CURSOR
                : options.isFromStart() ? Requests.Start.OLDEST : Requests.Start.NOW;
        queue.watch(Long.MAX_VALUE, false, urgent -> {
            if (urgent) {
                reader.execute(this::reportPublishing);
            }
        });
    }

    GroupFrames.Join request(Greetings.Welcome hub) {
        hubEpoch = hub.epoch();
        maxEventSize = hub.maxEventSize();
        Optional<Duration> own = queue.options().hold();
        Duration usual = client.settings().hold();
        Duration hold = own.orElse(Collections.max(List.of(usual, LEAST_DEFAULT_HOLD)));
        var subscribe = new Requests.Subscribe(
                id,
                start,
                cursor,
                group,
                client.flowControl().window(),
                forWire(hold),
                queue.options().patterns());
        return new GroupFrames.Join(subscribe, membership, forWire(own.orElse(usual)));
    }

    void onJoined(GroupFrames.Joined joined) {
        if (start == Requests.Start.RESUME && joined.group() != group) {
            queue.post(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()), Position.NONE);
        }
        live = true;
        start = Requests.Start.RESUME;
        cursor = new Cursor(hubEpoch, 0);
        group = joined.group();
        backoff.reset();
        queue.onLive();
        reportPublishing();
    }

    /** Is told that the hub refuses it, and says whether it will ask again. It never asks for a deleted group. */
    boolean retryLater(SluiceException reason) {
        if (start != Requests.Start.RESUME
                || reason.reason() == SluiceException.Reason.CLOSED
                || !queue.options().capabilities().contains(Capability.RETRY_WHEN_REFUSED)) {
            return false;
        }
        onCut();
        warn("the hub refuses it, so it gets nothing for now and keeps asking: " + reason.getMessage());
        retry.ensure(backoff.nextNanos(SluiceException.Reason.DENIED, 0));
        return true;
    }

    void onWork(GroupFrames.Work work) {
        if (work.first()) {
            decoder.abandon();
        }
        key = work.key();
        attempt = work.attempt();
        decoder.read(work.bytes(), maxEventSize);
    }

    @Override
    public void onEvents(byte[] bytes, int events, long end) {
        assign(key, new ReceivedEvent(bytes, 0, hubEpoch), attempt, bytes.length);
    }

    @Override
    public void onNoRoom(int size, long end) {
        String error = "the member's heap has no room for an event of " + size + " bytes; raise -Xmx";
        warn(error);
        table.answer(new GroupFrames.Answer(id, key, Outcome.FAILED, error));
    }

    void onLoss(GroupFrames.Loss loss) {
        assign(loss.key(), loss.gap(), 1, 0);
    }

    /**
     * Is told that it has run out of time. It keeps the oldest event, even if the handler has not begun that, since the hub
     * takes the last answer as the sign that the handler is free.
     */
    void onRecall() {
        giveBack(unanswered.stream().skip(1).toList());
    }

    private void giveBack(List<Task> tasks) {
        for (Task task : tasks) {
            if (task.withdraw()) {
                answer(task, Outcome.RETURNED, "");
            }
        }
    }

    /** Leaves once a running handler's event has its answer, so that it goes to nobody else meanwhile. */
    void leave() {
        leaving = true;
        retry.cancel();
        table.answer(new Message.Brief(GroupFrames.RECALL, id));
        giveBack(List.copyOf(unanswered));
        leaveIfDone();
    }

    /** The hub has taken back all that was in flight, so none of it may reach the handler or be answered any more. */
    void onCut() {
        live = false;
        retry.cancel();
        decoder.abandon();
        unanswered.forEach(Task::withdraw);
        unanswered.clear();
    }

    boolean isLeaving() {
        return leaving;
    }

    private void assign(long taskKey, Delivery delivery, int taskAttempt, int cost) {
        if (!live) {
            throw Wire.violation("the hub sends to member " + id + " before confirming it");
        }
        if (leaving) {
            table.answer(new GroupFrames.Answer(id, taskKey, Outcome.RETURNED, ""));
            return;
        }
        var task = new Task(taskKey, delivery, taskAttempt, cost);
        unanswered.add(task);
        queue.stage(task);
        table.postLater(this);
    }

    private void answer(Task task, Outcome outcome, String error) {
        if (unanswered.remove(task)) {
            table.answer(new GroupFrames.Answer(id, task.key, outcome, error));
            leaveIfDone();
        }
    }

    private void leaveIfDone() {
        if (leaving && unanswered.isEmpty()) {
            table.onLeft(this);
        }
    }

    private void reportPublishing() {
        if (queue.progress().republishes() && live) {
            table.answer(new Message.Brief(GroupFrames.PUBLISHES, id));
        }
    }

    private void warn(String text) {
        client.warn("The member of the group " + Text.quote(membership.group()) + ": " + text);
    }

    /** Rounds up to whole milliseconds, since zero means none. */
    private static Duration forWire(Duration hold) {
        return hold.compareTo(MAX_HOLD) < 0 ? hold.plusNanos(999_999) : MAX_HOLD;
    }

    /** One event or gap on its way through the handler. */
    private final class Task extends Assignment {
        private final long key;

        Task(long key, Delivery delivery, int attempt, int cost) {
            super(delivery, attempt, cost);
            this.key = key;
        }

        @Override
        protected void onAcknowledged() {
            finish(Outcome.HANDLED, "");
        }

        @Override
        protected void onFailed(String error) {
            finish(Outcome.FAILED, error);
        }

        @Override
        protected void onAbandoned() {
            finish(Outcome.RETURNED, "");
        }

        private void finish(Outcome outcome, String error) {
            table.onHandled(() -> answer(this, outcome, error));
        }
    }
}
