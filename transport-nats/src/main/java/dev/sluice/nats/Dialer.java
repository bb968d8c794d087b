package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one link up, to whichever of the address's servers answers. It dials no server that the address does not name. */
final class Dialer {
    private static final Duration SHORTEST_ATTEMPT = Duration.ofSeconds(1);
    private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(10);

    private final Client client;
    private final NatsConfig config;
    private final Security security;
    private final Loop loop;
    private final Consumer<Link> onLink;
    private final Consumer<SluiceException> onDown;
    private final List<SluiceException> failures = new ArrayList<>();
    private int next;
    private @Nullable Dial current;
    private boolean linked;
    private boolean stopped;

    Dialer(
            Client client,
            NatsConfig config,
            Security security,
            Loop loop,
            Consumer<Link> onLink,
            Consumer<SluiceException> onDown) {
        this.client = client;
        this.config = config;
        this.security = security;
        this.loop = loop;
        this.onLink = onLink;
        this.onDown = onDown;
        this.next = ThreadLocalRandom.current().nextInt(config.servers().size());
    }

    void dial() {
        if (stopped) {
            return;
        }
        int servers = config.servers().size();
        next = (next + 1) % servers;
        linked = false;
        Duration share = client.settings().connectTimeout().dividedBy(servers);
        Duration timeout = Collections.min(List.of(LONGEST_ATTEMPT, Collections.max(List.of(SHORTEST_ATTEMPT, share))));
        current = new Dial(config.servers().get(next), config, loop, this::onLinked, this::onEnd);
        current.start(client.settings(), security, timeout);
    }

    /** Gives the link up, and goes on to the next server. */
    void drop(SluiceException cause) {
        if (current != null) {
            current.end(cause);
        }
    }

    void stop() {
        stopped = true;
        if (current != null) {
            current.close();
        }
    }

    private void onLinked(Link link) {
        linked = true;
        failures.clear();
        onLink.accept(link);
    }

    private void onEnd(SluiceException cause) {
        failures.add(cause);
        if (!linked && failures.size() < config.servers().size()) {
            dial();
            return;
        }
        SluiceException told = failures.stream()
                .filter(failure -> failure.reason() != Reason.UNREACHABLE)
                .findFirst()
                .orElse(cause);
        failures.clear();
        onDown.accept(told);
        client.reconnect(told, () -> loop.execute(this::dial));
    }
}
