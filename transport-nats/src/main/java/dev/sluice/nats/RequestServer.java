package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Server;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import io.nats.client.Message;
import io.nats.client.NUID;
import io.nats.client.impl.Headers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One server of requests. NATS's queue groups give each request to one of the servers that listen for it. */
final class RequestServer implements Receiver {
    private static final String QUEUE = "sluice";

    private final Context context;
    private final Server server;
    private final Responses responses;
    private final Glob pattern;
    private final String route;
    private final Subjects requests;
    private final Subjects searches;
    private final Consumer<StreamView> opener = this::listen;
    private @Nullable Consumer<Runnable> drain;
    private List<Runnable> denialWatches = List.of();

    /** Any thread may make one. */
    RequestServer(Context context, Server server, Responses responses) {
        this.context = context;
        this.server = server;
        this.responses = responses;
        this.pattern = Glob.compile(server.pattern());
        this.route = RequestRoutes.isFilter(pattern) ? RequestRoutes.ANY : NUID.nextGlobal();
        this.requests = RequestRoutes.subjects(context, route);
        this.searches = RequestRoutes.subjects(context, RequestRoutes.FIND);
    }

    @Override
    public void open() {
        close();
        context.stream().withView(opener);
    }

    /** Requests that are on their way still arrive, and are declined, so that their requesters can try another server. */
    @Override
    public void close() {
        context.stream().forget(opener);
        denialWatches.forEach(Runnable::run);
        if (drain != null) {
            drain.accept(context.goodbyes().begin());
            drain = null;
        }
    }

    private void listen(StreamView view) {
        Link link = view.link();
        Map<String, String> queues = new HashMap<>();
        queues.put(requests.filterOf(List.of(pattern)), QUEUE);
        if (!route.equals(RequestRoutes.ANY)) {
            // One server of each pattern answers a search.
            queues.put(searches.filterOf(List.of(pattern)), Names.digest(server.pattern()));
        }
        denialWatches = queues.keySet().stream()
                .map(subject -> link.watchDenial(subject, () -> onDenied(subject)))
                .toList();
        Consumer<Runnable> own = link.subscribeInQueues(queues, message -> onMessage(link, message));
        drain = own;
        link.flush(() -> {
            if (own.equals(drain)) {
                server.onLive();
            }
        });
    }

    private void onDenied(String subject) {
        server.fail(new SluiceException(
                Reason.DENIED,
                "cannot serve " + Text.quote(server.pattern()) + ": the NATS server denies this user the subject "
                        + Text.quote(subject) + "; allow it in the user's subscribe permissions"));
    }

    private void onMessage(Link link, Message message) {
        String sought = searches.tagOf(message.getSubject());
        String tag = sought != null ? sought : requests.tagOf(message.getSubject());
        if (message.getReplyTo() == null || tag == null || !pattern.matches(tag)) {
            return;
        }
        if (sought == null) {
            responses.respond(server, tag, message);
        } else {
            link.send(message.getReplyTo(), null, new Headers().put(RequestRoutes.ROUTE, route), new byte[0]);
        }
    }
}
