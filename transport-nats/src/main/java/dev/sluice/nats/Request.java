package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Text;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request, from its caller to its reply. It goes out again only when it is known not to have run. */
final class Request implements Consumer<StreamView> {
    /** For how many heartbeats' time the requester waits for an offer, and for a word from the server that has its request. */
    private static final int BEATS_FOR_OFFER = 2;

    private static final int BEATS_FOR_SERVER = 5;

    /** How many closing servers may decline it before it counts as having none. */
    private static final int MAX_DECLINES = 3;

    private static final int MAX_ERROR_BYTES = 4096;
    private static final Set<String> ERRORS = Set.of("SERVER_FAILED", "TOO_LARGE", "LIMIT", "OUTCOME_UNKNOWN");

    final CompletableFuture<Event> reply = new CompletableFuture<>();

    private final Context context;
    private final ReplyInbox inbox;
    private final String tag;
    private final Payload payload;
    private final Headers headers;
    private final Consumer<Message> listener = this::onMessage;
    private Runnable stopListening = () -> {};
    private Runnable cancelTimer = () -> {};
    private @Nullable Link link;
    private String route = RequestRoutes.ANY;
    private int silentBeats;
    private int declines;

    /** Any thread may make one. */
    Request(Context context, ReplyInbox inbox, String tag, Payload payload, boolean nested) {
        this.context = context;
        this.inbox = inbox;
        this.tag = tag;
        this.payload = payload;
        this.headers = MessageHeaders.encode(context.name(), Map.of());
        if (nested) {
            headers.put(RequestRoutes.NESTED, "true");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage cannot fail.
    void start() {
        reply.whenComplete((event, failure) -> context.loop().execute(() -> {
            endAttempt();
            context.stream().forget(this);
        }));
        context.stream().withView(this);
    }

    @Override
    public void accept(StreamView view) {
        SluiceException tooLarge = view.sizeLimit().refusalOf(payload, headers.serializedLength());
        if (tooLarge == null) {
            link = view.link();
            send(RequestRoutes.ANY);
        } else {
            reply.completeExceptionally(tooLarge);
        }
    }

    private void send(String next) {
        endAttempt();
        if (reply.isDone()) {
            return;
        }
        route = next;
        silentBeats = 0;
        Link over = Objects.requireNonNull(link);
        String subject = RequestRoutes.subjects(context, route).subjectOf(tag);
        String replyTo = inbox.listen(over, listener, this::onCut);
        Runnable stopWatching = over.watchDenial(
                subject,
                () -> reply.completeExceptionally(
                        Reply.without(Reply.Kind.DENIED, subject).failure("request " + Text.quote(tag))));
        stopListening = () -> {
            inbox.forget(replyTo);
            stopWatching.run();
        };
        if (over.send(subject, replyTo, headers, isFinding() ? new byte[0] : payload.toByteArray())) {
            cancelTimer = context.loop().after(RequestRoutes.HEARTBEAT, this::onBeat);
        } else {
            startOver();
        }
    }

    private void onMessage(Message message) {
        silentBeats = 0;
        String status = MessageHeaders.first(message, RequestRoutes.STATUS);
        if (message.isStatusMessage() || status.equals(Reason.NO_SERVER.name())) {
            onNotRun(message.isStatusMessage());
        } else if (isFinding()) {
            String offered = MessageHeaders.first(message, RequestRoutes.ROUTE);
            if (offered.matches("\\w{16,64}")) {
                send(offered);
            }
        } else if (status.isEmpty()) {
            reply.complete(NatsEvent.direct(tag, message));
        } else if (!status.equals(RequestRoutes.WORKING)) {
            byte[] text = message.getData();
            fail(
                    ERRORS.contains(status) ? Reason.valueOf(status) : Reason.SERVER_FAILED,
                    "failed at its server: "
                            + Text.escape(new String(text, 0, Math.min(text.length, MAX_ERROR_BYTES), UTF_8)));
        }
    }

    private void onNotRun(boolean nobodyListens) {
        if (nobodyListens && route.equals(RequestRoutes.ANY)) {
            send(RequestRoutes.FIND);
        } else if (!isFinding() && ++declines <= MAX_DECLINES) {
            send(RequestRoutes.ANY);
        } else {
            failForNoServer();
        }
    }

    /** Beats are counted, not timed, so that a pause of this process is not taken for the server's death. */
    private void onBeat() {
        if (++silentBeats < (isFinding() ? BEATS_FOR_OFFER : BEATS_FOR_SERVER)) {
            cancelTimer = context.loop().after(RequestRoutes.HEARTBEAT, this::onBeat);
        } else if (isFinding()) {
            failForNoServer();
        } else {
            failUnknown("its server has fallen silent");
        }
    }

    private void onCut() {
        if (isFinding()) {
            startOver();
        } else {
            failUnknown("the connection was cut");
        }
    }

    private void startOver() {
        endAttempt();
        cancelTimer =
                context.loop().after(StreamReader.PAUSE, () -> context.stream().withView(this));
    }

    private void endAttempt() {
        cancelTimer.run();
        stopListening.run();
    }

    private boolean isFinding() {
        return route.equals(RequestRoutes.FIND);
    }

    private void failForNoServer() {
        fail(Reason.NO_SERVER, "has no server, so it was not run; start one whose pattern matches");
    }

    private void failUnknown(String why) {
        fail(Reason.OUTCOME_UNKNOWN, "may have run, but " + why + "; send it again if a repeat does no harm");
    }

    private void fail(Reason reason, String problem) {
        reply.completeExceptionally(new SluiceException(reason, "the request " + Text.quote(tag) + " " + problem));
    }
}
