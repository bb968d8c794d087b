package dev.sluice.client;

import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Responder;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.RateLimitedLog;
import dev.sluice.syntax.Text;
import java.util.Objects;
import java.util.concurrent.Executor;

/** One server as its {@link Session} sees it. Any thread may call, and no method blocks. */
public final class Server {
    private static final int MAX_ERROR_CHARS = 1000;
    private static final ThreadLocal<Boolean> RESPONDING = new ThreadLocal<>();

    final Registration registration;
    private final RateLimitedLog log;
    private final String pattern;
    private final Responder responder;
    private final Executor outerPool;
    private final Executor nestedPool;

    Server(ClientBus bus, String pattern, Responder responder, Executor outerPool, Executor nestedPool) {
        this.registration = new Registration(bus, "server of " + Text.quote(pattern));
        this.log = bus.log;
        this.pattern = pattern;
        this.responder = responder;
        this.outerPool = outerPool;
        this.nestedPool = nestedPool;
    }

    /** Whether the calling thread is inside a responder, of any bus. */
    static boolean isResponding() {
        return Boolean.TRUE.equals(RESPONDING.get());
    }

    /** The {@code fnmatch} pattern of the tags that it answers. */
    public String pattern() {
        return pattern;
    }

    /** Says that requests are now sent to it. */
    public void onLive() {
        registration.live.complete(null);
    }

    /** Ends it, because a hub has refused it. */
    public void fail(SluiceException cause) {
        if (registration.end(cause)) {
            nestedPool.execute(() -> registration.runAsHandler(() -> responder.onFailure(cause)));
        }
    }

    /**
     * Has a request answered on another thread, which calls {@link Answer#reply} or {@link Answer#fail} once. The session
     * must bound how many requests are unanswered.
     *
     * @param nested what the requester's {@link Session#request} was told
     */
    public void onRequest(Event request, boolean nested, Answer answer) {
        (nested ? nestedPool : outerPool).execute(() -> registration.runAsHandler(() -> respond(request, answer)));
    }

    private void respond(Event request, Answer answer) {
        if (registration.isEnded() || !answer.isWanted()) {
            answer.fail(new SluiceException(Reason.NO_SERVER, "it closed before it began, so the request was not run"));
            return;
        }
        Payload reply;
        RESPONDING.set(true);
        try {
            reply = Objects.requireNonNull(responder.respond(request), "the responder returned null, not a payload");
        } catch (Throwable thrown) {
            log.error("The " + registration.name + " threw on " + Text.quote(request.tag()), thrown);
            String text = thrown.toString();
            answer.fail(new SluiceException(
                    Reason.SERVER_FAILED,
                    text.length() > MAX_ERROR_CHARS ? text.substring(0, MAX_ERROR_CHARS) + "..." : text));
            return;
        } finally {
            RESPONDING.set(false);
        }
        answer.reply(reply);
    }

    /** The way back to one requester. No method may block or throw. */
    public interface Answer {
        /** False if the requester is known to have given up, so that the responder need not begin. */
        boolean isWanted();

        /** Sends the reply. */
        void reply(Payload payload);

        /** Sends an error, whose reason is {@code SERVER_FAILED} or {@code NO_SERVER}. */
        void fail(SluiceException cause);
    }
}
