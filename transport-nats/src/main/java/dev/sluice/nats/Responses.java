package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Server;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The requests that a bus's servers have taken and not yet answered. */
final class Responses {
    /** NATS pushes requests whether or not there is room, so those beyond this many bytes are refused. */
    private static final long MAX_BYTES = 64 << 20;

    private final Context context;
    private final Set<Response> open = new LinkedHashSet<>();
    private long bytes;
    private boolean anyTaken;

    Responses(Context context) {
        this.context = context;
    }

    void respond(Server server, String tag, Message request) {
        var response = new Response(request);
        boolean nested = !MessageHeaders.first(request, RequestRoutes.NESTED).isEmpty();
        // Responders wait for nested requests, so those must find room when the others have used theirs.
        if (bytes >= (nested ? 2 * MAX_BYTES : MAX_BYTES)) {
            response.send(Reason.LIMIT.name(), "it has too many requests, so this one was not run; add servers");
            return;
        }
        anyTaken = true;
        open.add(response);
        bytes += NatsEvent.costOf(request);
        // Other NATS clients would take a heartbeat for the reply.
        if (MessageHeaders.isFromSluice(request)) {
            response.beatLater();
        }
        server.onRequest(NatsEvent.direct(tag, request), nested, response);
    }

    /** Runs a task when the server has the answers given so far, or never can. */
    void flush(Runnable then) {
        context.stream().link().filter(link -> anyTaken).ifPresentOrElse(link -> link.flush(then), then);
    }

    /** Tells the requesters that are still waiting that no reply will come. */
    void abandon() {
        for (Response response : List.copyOf(open)) {
            response.end();
            response.send(
                    Reason.OUTCOME_UNKNOWN.name(),
                    "it closed while the request ran; send that again if a repeat does no harm");
        }
        flush(context.goodbyes().begin());
    }

    /** The way back to one requester. */
    private final class Response implements Server.Answer {
        private final Message request;
        private Runnable cancelBeat = () -> {};

        Response(Message request) {
            this.request = request;
        }

        /** NATS does not tell a server that a requester has given up. */
        @Override
        public boolean isWanted() {
            return true;
        }

        @Override
        public void reply(Payload payload) {
            context.loop().execute(() -> {
                if (end()) {
                    context.stream().link().ifPresent(link -> sendReply(link, payload));
                }
            });
        }

        @Override
        public void fail(SluiceException cause) {
            context.loop().execute(() -> {
                if (end()) {
                    send(cause.reason().name(), String.valueOf(cause.getMessage()));
                }
            });
        }

        /** Says whether it was still open. */
        boolean end() {
            cancelBeat.run();
            boolean wasOpen = open.remove(this);
            bytes -= wasOpen ? NatsEvent.costOf(request) : 0;
            return wasOpen;
        }

        void beatLater() {
            cancelBeat = context.loop().after(RequestRoutes.HEARTBEAT, () -> {
                send(RequestRoutes.WORKING, "");
                beatLater();
            });
        }

        void send(String status, String text) {
            Headers headers = new Headers().put(RequestRoutes.STATUS, status);
            context.stream()
                    .link()
                    .ifPresent(link -> link.send(request.getReplyTo(), null, headers, text.getBytes(UTF_8)));
        }

        private void sendReply(Link link, Payload payload) {
            Headers headers = MessageHeaders.encode(context.name(), Map.of());
            SluiceException tooLarge = SizeLimit.of(link).refusalOf(payload, headers.serializedLength());
            if (tooLarge == null) {
                link.send(request.getReplyTo(), null, headers, payload.toByteArray());
            } else {
                send(Reason.TOO_LARGE.name(), "its reply cannot be sent, as " + tooLarge.getMessage());
            }
        }
    }
}
