package com.example.memory;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.Status;
import dev.sluice.client.Position;
import dev.sluice.syntax.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A log, and one thread that moves events from the sessions' publish queues to their subscriptions. */
final class MemoryHub implements Hub {
    /** The open hubs by address. Its monitor guards them, their sessions and their subscriptions. */
    static final Map<String, MemoryHub> HUBS = new HashMap<>();

    final List<MemorySession> sessions = new ArrayList<>();
    final Deque<LogEntry> log = new ArrayDeque<>();
    final long logSize;
    final Duration maxHold;
    Position end = new Position(ThreadLocalRandom.current().nextLong(1, 1L << 56), 0);
    long expiredHolds;

    private final Semaphore wakeUps = new Semaphore(0);
    private final Instant started = Instant.now();
    private final String address;
    private final Options options;
    private final long maxEventSize;
    private List<MemorySubscription> subscriptions = List.of();
    private long events;
    private long bytes;
    private volatile boolean closed;

    MemoryHub(String address, Settings settings, Options options) {
        this.address = address;
        this.options = options;
        this.logSize = settings.size("logSize", 64 << 20, 256 << 10, 1 << 30);
        this.maxHold = settings.duration("maxHold", Duration.ofDays(365));
        this.maxEventSize = settings.size("maxEventSize", Math.min(1 << 20, logSize / 4), 1, 64 << 20);
        if (maxEventSize > logSize / 4) {
            throw new IllegalArgumentException("maxEventSize must be at most a quarter of logSize, " + logSize);
        }
    }

    static Duration age(Deque<LogEntry> entries) {
        return entries.isEmpty()
                ? Duration.ZERO
                : Duration.between(entries.element().time(), Instant.now());
    }

    Hub open() {
        synchronized (HUBS) {
            if (HUBS.putIfAbsent(address, this) != null) {
                throw new SluiceException(Reason.CANNOT_BIND, address + " has a hub; close that one first");
            }
        }
        var thread = new Thread(this::run, "memory-hub");
        thread.setDaemon(true);
        thread.start();
        return this;
    }

    void wake() {
        wakeUps.release();
    }

    Position oldest() {
        return log.isEmpty() ? end : new Position(end.epoch(), log.element().start());
    }

    @Nullable
    SluiceException refusalOf(Payload payload) {
        String problem = "the payload is " + payload.size() + " bytes and maxEventSize is " + maxEventSize;
        return payload.size() > maxEventSize ? new SluiceException(Reason.TOO_LARGE, problem) : null;
    }

    /** Appends an event, or returns why not. */
    @Nullable
    SluiceException append(String tag, Payload payload, Sender sender) {
        SluiceException refusal = refusalOf(payload);
        if (refusal == null) {
            long start = end.offset();
            end = new Position(end.epoch(), start + 32 + tag.length() + payload.size());
            log.add(new LogEntry(tag, payload, sender, Instant.now(), start, end));
            subscriptions.forEach(subscription -> subscription.onAppended(log.getLast()));
            while (end.offset() - log.element().start() > logSize) {
                LogEntry dropped = log.remove();
                subscriptions.forEach(subscription -> subscription.onDropped(dropped));
            }
            events++;
            bytes += payload.size();
        }
        return refusal;
    }

    @Override
    public List<String> addresses() {
        return List.of(address);
    }

    @Override
    public Status status() {
        return statusFor(null);
    }

    /** Its rates are the means since its start. */
    Status statusFor(@Nullable MemorySession asking) {
        synchronized (HUBS) {
            if (closed) {
                throw new SluiceException(Reason.CLOSED, "the hub at " + address + " is closed");
            }
            Duration uptime = Duration.between(started, Instant.now());
            double seconds = Math.max(1, uptime.toSeconds());
            var traffic =
                    new Status.Traffic(events, bytes, events / seconds, bytes / seconds, pressure() > 0, expiredHolds);
            var used = new Status.Log(logSize, end.offset() - oldest().offset(), age(log));
            List<Status.Client> clients = sessions.stream()
                    .map(each -> new Status.Client(
                            each.sender,
                            OptionalLong.empty(),
                            each.equals(asking),
                            List.of(),
                            each.subscriptions.stream()
                                    .map(MemorySubscription::describe)
                                    .toList()))
                    .toList();
            return new Status(addresses(), "memory", uptime, maxEventSize, traffic, used, clients, List.of());
        }
    }

    @Override
    public void close() {
        synchronized (HUBS) {
            if (!HUBS.remove(address, this)) {
                return;
            }
            closed = true;
            subscriptions.forEach(subscription -> subscription.deliver(this, true));
            sessions.forEach(MemorySession::start);
        }
        wake();
        options.listener().ifPresent(listener -> listener.onChange(State.CLOSED, null));
    }

    private void run() {
        try {
            while (!closed) {
                if (wakeUps.tryAcquire(step(), TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            close();
        }
    }

    /** Gives each session a turn, and returns how many nanoseconds the thread may sleep. */
    private long step() {
        synchronized (HUBS) {
            if (closed) {
                return 0;
            }
            subscriptions = sessions.stream()
                    .flatMap(each -> each.subscriptions.stream())
                    .toList();
            long sleep = Long.MAX_VALUE;
            long now = System.nanoTime();
            for (MemorySubscription subscription : subscriptions) {
                subscription.deliver(this, false);
                sleep = Math.min(sleep, subscription.review(this, now));
            }
            // One event at a time, and the sessions in rotation, keeps the pressure exact.
            for (int left = sessions.size(); left > 0; left--) {
                Collections.rotate(sessions, 1);
                if (sessions.get(0).sendOne(this, pressure())) {
                    return 0;
                }
            }
            return sleep;
        }
    }

    private int pressure() {
        return subscriptions.stream().mapToInt(each -> each.pressure).max().orElse(0);
    }
}
