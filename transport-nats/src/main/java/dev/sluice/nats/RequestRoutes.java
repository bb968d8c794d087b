package dev.sluice.nats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.syntax.Glob;
import java.time.Duration;

/**
 * The subjects and headers of requests, which are NATS's own and bypass the stream. A request first goes to the route
 * {@link #ANY}, where servers listen whose pattern is exactly a NATS filter. If there is none, the requester asks at
 * {@link #FIND}, and any other server whose pattern matches answers with a route of its own.
 */
final class RequestRoutes {
    static final String ANY = "any";
    static final String FIND = "find";

    /** On a request that a responder makes. */
    static final String NESTED = "Sluice-Nats-Nested";

    /** On a server's answer at {@link #FIND}. */
    static final String ROUTE = "Sluice-Nats-Route";

    /** On what is no reply: it is {@link #WORKING}, or the reason of an error whose text is the body. */
    static final String STATUS = "Sluice-Nats-Status";

    static final String WORKING = "WORKING";

    /** How often a server says that it is still working on a request. */
    static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private RequestRoutes() {}

    static Subjects subjects(Context context, String route) {
        return new Subjects("_SLUICE." + context.config().stream() + ".request." + route);
    }

    /** Whether a NATS filter selects the same tags: it is one tag, or whole leading parts and a star. */
    static boolean isFilter(Glob pattern) {
        String start = new String(pattern.prefix(), UTF_8);
        return pattern.isLiteral()
                || ((start.isEmpty() || start.endsWith("/"))
                        && pattern.toString().equals(Glob.quote(start) + "*"));
    }
}
