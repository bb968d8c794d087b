package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.SerialExecutor;
import dev.sluice.syntax.Text;
import io.nats.client.Connection;
import io.nats.client.Dispatcher;
import io.nats.client.Message;
import io.nats.client.NUID;
import io.nats.client.impl.Headers;
import io.nats.client.support.JsonValueUtils.MapBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one server. It is never restored: after a cut the session dials a new one, so jnats keeps nothing to
 * send later. Every callback runs on the loop, and none from inside the call that set it up.
 */
final class Link {
    /** How long JetStream may take to answer before it is asked again. */
    static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final int NO_RESPONDERS = 503;
    private static final Pattern VIOLATION =
            Pattern.compile("(?i)permissions violation for (publish|subscription) to \"([^\"]*)\".*");

    final String server;

    private final Loop loop;
    private final Connection connection;
    private final Dispatcher dispatcher;
    private final Executor pings;
    private final String inbox;
    private final Map<String, Pending> pending = new LinkedHashMap<>();
    private final Map<String, Set<Runnable>> onDenial = new HashMap<>();
    private final Consumer<SluiceException> onUseless;
    private @Nullable Runnable cancelTimer;
    private long timerDue;
    private long nextToken;
    private boolean open = true;

    Link(String server, Connection connection, String inboxPrefix, Loop loop, Consumer<SluiceException> onUseless) {
        this.server = server;
        this.connection = connection;
        this.loop = loop;
        this.pings = new SerialExecutor(loop.blocking);
        this.onUseless = onUseless;
        this.inbox = inboxPrefix + "." + NUID.nextGlobal();
        this.dispatcher = connection.createDispatcher();
        // Each user of the link bounds what it asks for, and jnats would drop the excess without a word.
        dispatcher.setPendingLimits(0, 0);
        dispatcher.subscribe(inbox + ".reply.*", onLoop(this::onReply));
    }

    static boolean isNoResponders(Message message) {
        return message.isStatusMessage() && message.getStatus().getCode() == NO_RESPONDERS;
    }

    long maxPayload() {
        return connection.getMaxPayload();
    }

    boolean hasJetStream() {
        return connection.getServerInfo().isJetStreamAvailable();
    }

    String version() {
        return connection.getServerInfo().getVersion();
    }

    /** A subject of this link's own that has not been used yet. */
    String newInbox() {
        return inbox + "." + nextToken++;
    }

    /** Calls the JetStream API at a subject such as {@code STREAM.INFO.fleet}. */
    void call(String api, MapBuilder body, Duration timeout, Consumer<Reply> callback) {
        request("$JS.API." + api, null, body.toJson().getBytes(UTF_8), timeout, callback);
    }

    void call(String api, Consumer<Reply> callback) {
        request("$JS.API." + api, null, new byte[0], PATIENCE, callback);
    }

    /** Sends a message, and tells the callback once how it ended. */
    void request(String subject, @Nullable Headers headers, byte[] body, Duration timeout, Consumer<Reply> callback) {
        String replyTo = inbox + ".reply." + nextToken++;
        if (send(subject, replyTo, headers, body)) {
            long due = System.nanoTime() + timeout.toNanos();
            pending.put(replyTo, new Pending(subject, callback, due));
            expireAt(due);
        } else {
            loop.execute(() -> callback.accept(Reply.without(Reply.Kind.UNDELIVERED, subject)));
        }
    }

    /** Sends a message, unless the connection is known to be cut. */
    boolean send(String subject, @Nullable String replyTo, @Nullable Headers headers, byte[] body) {
        return ifOpen(() -> connection.publish(subject, replyTo, headers, body));
    }

    /** Listens to a subject, and returns what ends that. Messages that were on their way may still come. */
    Runnable subscribe(String subject, Consumer<Message> handler) {
        List<io.nats.client.Subscription> made = new ArrayList<>(1);
        ifOpen(() -> made.add(dispatcher.subscribe(subject, onLoop(handler))));
        return () -> ifOpen(() -> made.forEach(dispatcher::unsubscribe));
    }

    /**
     * Listens to subjects, each in its queue group, and returns what drains them: that ends the subscriptions, and runs its
     * argument after the last message. jnats can do so only for a dispatcher, which takes a thread.
     */
    Consumer<Runnable> subscribeInQueues(Map<String, String> queues, Consumer<Message> handler) {
        List<Dispatcher> made = new ArrayList<>(1);
        ifOpen(() -> {
            Dispatcher own = connection.createDispatcher(onLoop(handler));
            own.setPendingLimits(0, 0);
            made.add(own);
            queues.forEach(own::subscribe);
        });
        return then -> ping(
                () -> {
                    for (Dispatcher own : made) {
                        own.drain(PATIENCE).get();
                    }
                },
                then);
    }

    /** Runs a task when the server has all that was sent so far, or has taken too long to say so. */
    void flush(Runnable then) {
        ping(() -> connection.flush(PATIENCE), then);
    }

    /** Asks to be told if the server denies a subject, and returns what ends that. */
    Runnable watchDenial(String subject, Runnable callback) {
        onDenial.computeIfAbsent(subject, unused -> new LinkedHashSet<>()).add(callback);
        return () ->
                onDenial.computeIfPresent(subject, (unused, all) -> all.remove(callback) && all.isEmpty() ? null : all);
    }

    /** Whether a consumer is being made or deleted, which a goodbye waits for. */
    boolean isChangingConsumers() {
        return pending.values().stream().anyMatch(each -> each.subject.startsWith("$JS.API.CONSUMER."));
    }

    /** Is told of the server's {@code -ERR}, which names the subject and not the message that it refused. */
    void onError(String error) {
        Matcher violation = VIOLATION.matcher(error);
        if (!violation.matches()) {
            return;
        }
        String subject = violation.group(2);
        if (subject.startsWith(inbox) && violation.group(1).equalsIgnoreCase("subscription")) {
            onUseless.accept(
                    new SluiceException(
                            Reason.DENIED,
                            "the NATS server denies this user the subject " + Text.quote(subject)
                                    + ", on which it gets its"
                                    + " answers; allow it in the user's subscribe permissions, or set inbox to an allowed prefix"));
            return;
        }
        List.copyOf(onDenial.getOrDefault(subject, Set.of())).forEach(Runnable::run);
        pending.entrySet().stream()
                .filter(entry -> entry.getValue().subject.equals(subject))
                .map(Map.Entry::getKey)
                .findFirst()
                .ifPresent(replyTo -> end(replyTo, Reply.Kind.DENIED));
    }

    /** Ends every wait with silence. The dialer closes the socket. */
    void abandon() {
        open = false;
        List.copyOf(pending.keySet()).forEach(replyTo -> end(replyTo, Reply.Kind.SILENCE));
    }

    private io.nats.client.MessageHandler onLoop(Consumer<Message> handler) {
        return message -> loop.runHere(() -> {
            if (open) {
                handler.accept(message);
            }
        });
    }

    /** These take turns, since jnats cuts a connection that has a few pings unanswered. */
    private void ping(Ping ping, Runnable then) {
        pings.execute(() -> {
            try {
                ping.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (TimeoutException | ExecutionException | IllegalStateException cutOrSlow) {
                // The dialer learns of a cut by itself, and nothing depends on the answer but the time to go on.
            } finally {
                loop.execute(then);
            }
        });
    }

    private interface Ping {
        void await() throws InterruptedException, TimeoutException, ExecutionException;
    }

    private boolean ifOpen(Runnable action) {
        try {
            if (open) {
                action.run();
            }
            return open;
        } catch (IllegalStateException cutAndNotYetReported) {
            return false;
        }
    }

    /** The requests share a timer, since setting one for each would wake the loop's thread for every event. */
    private void expireAt(long due) {
        if (cancelTimer != null) {
            if (timerDue - due <= 0) {
                return;
            }
            cancelTimer.run();
        }
        timerDue = due;
        cancelTimer = loop.after(Duration.ofNanos(due - System.nanoTime()), this::expire);
    }

    private void expire() {
        cancelTimer = null;
        new LinkedHashMap<>(pending).forEach((replyTo, waiting) -> {
            if (waiting.dueNanos - System.nanoTime() <= 0) {
                end(replyTo, Reply.Kind.SILENCE);
            } else {
                expireAt(waiting.dueNanos);
            }
        });
    }

    private void onReply(Message message) {
        Pending waiting = pending.remove(message.getSubject());
        if (waiting != null) {
            waiting.callback.accept(Reply.of(waiting.subject, message));
        }
    }

    private void end(String replyTo, Reply.Kind kind) {
        Pending waiting = pending.remove(replyTo);
        if (waiting != null) {
            waiting.callback.accept(Reply.without(kind, waiting.subject));
        }
    }

    private record Pending(String subject, Consumer<Reply> callback, long dueNanos) {}
}
