package dev.sluice.nats;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.ClientSettings;
import io.nats.client.Connection;
import io.nats.client.ConnectionListener;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt to connect to one server, and then that connection's life. jnats calls its listeners on the loop. */
final class Dial implements ErrorListener, ConnectionListener {
    /** How many pings fit into {@code peerTimeout}. jnats counts a flush as one too. */
    private static final int PINGS = 4;

    private static final int MAX_CONTROL_LINE = 8192;

    private final String server;
    private final NatsConfig config;
    private final Loop loop;
    private final Consumer<Link> onLink;
    private final Consumer<SluiceException> onEnd;
    private final CompletableFuture<Connection> connection = new CompletableFuture<>();
    private @Nullable Future<?> dialing;
    private @Nullable Link link;
    private final List<Throwable> exceptions = new ArrayList<>();
    private String serverError = "";
    private boolean ended;

    /** The second callback is called once, when the attempt fails or its link ends, unless this is closed first. */
    Dial(String server, NatsConfig config, Loop loop, Consumer<Link> onLink, Consumer<SluiceException> onEnd) {
        this.server = server;
        this.config = config;
        this.loop = loop;
        this.onLink = onLink;
        this.onEnd = onEnd;
    }

    void start(ClientSettings settings, Security security, Duration timeout) {
        dialing = loop.blocking.submit(() -> {
            try {
                var options = options(settings).connectionTimeout(timeout);
                security.apply(options);
                Connection made = Nats.connect(options.build());
                if (connection.complete(made)) {
                    loop.execute(() -> adopt(made));
                } else {
                    close(made);
                }
            } catch (IllegalArgumentException badFile) {
                loop.execute(() -> end(new SluiceException(Reason.DENIED, String.valueOf(badFile.getMessage()))));
            } catch (IOException | InterruptedException | RuntimeException e) {
                loop.execute(() -> end(DialFailures.explain(server, serverError, exceptions, false)));
            }
        });
    }

    /** Closes the connection, and reports the cause. */
    void end(SluiceException cause) {
        close(() -> onEnd.accept(cause));
    }

    void close() {
        close(() -> {});
    }

    /** The owner hears first, so that nobody whose wait ends here sends over this link again. */
    private void close(Runnable tellOwner) {
        if (ended) {
            return;
        }
        ended = true;
        tellOwner.run();
        if (!connection.cancel(false)) {
            loop.blocking.execute(() -> close(connection.join()));
        } else if (dialing != null) {
            dialing.cancel(true);
        }
        if (link != null) {
            link.abandon();
        }
    }

    /** Any thread may call. While jnats waits for the server's greeting, it would notice nothing until its timeout. */
    void onReadFailed(IOException failure) {
        loop.execute(() -> {
            exceptions.add(failure);
            end(DialFailures.explain(server, serverError, exceptions, link != null));
        });
    }

    @Override
    public void errorOccurred(Connection from, String error) {
        serverError = error;
        Link current = link;
        if (current != null) {
            loop.runHere(() -> current.onError(error));
        }
    }

    @Override
    public void exceptionOccurred(Connection from, Exception exception) {
        if (link == null) {
            exceptions.add(exception);
        }
    }

    @Override
    @SuppressWarnings("deprecation") // It is the interface's one abstract method.
    public void connectionEvent(Connection from, Events event) {
        if (link != null && (event == Events.DISCONNECTED || event == Events.CLOSED)) {
            loop.execute(this::onCut);
        }
    }

    private void adopt(Connection made) {
        if (ended) {
            return;
        }
        try {
            link = new Link(server, made, config.inbox(), loop, this::end);
        } catch (IllegalStateException closedAlready) {
            onCut();
            return;
        }
        if (made.getStatus() == Connection.Status.CONNECTED) {
            onLink.accept(link);
        } else {
            onCut();
        }
    }

    private void onCut() {
        end(DialFailures.explain(server, serverError, exceptions, true));
    }

    private io.nats.client.Options.Builder options(ClientSettings settings) {
        return new io.nats.client.Options.Builder()
                .server("nats://" + server)
                .connectionName(PercentCoding.encode(settings.name(), "\"\\"))
                .noReconnect()
                .reconnectBufferSize(0)
                .ignoreDiscoveredServers()
                .hostnameResolveMode(io.nats.client.Options.HostnameResolveMode.ResolveToAllIncludeIPV6)
                .dataPortType(NatsSocket.class.getName())
                .supportUTF8Subjects()
                .maxControlLine(MAX_CONTROL_LINE)
                .maxMessagesInOutgoingQueue(Integer.MAX_VALUE)
                .pingInterval(settings.peerTimeout().dividedBy(PINGS))
                .maxPingsOut(PINGS - 1)
                .requestCleanupInterval(Duration.ofDays(1))
                .executor(loop.blocking)
                .connectExecutor(loop.blocking)
                .callbackExecutor(loop.tasks)
                .scheduledExecutor(loop.tasks)
                .errorListener(this)
                .connectionListener(this);
    }

    private static void close(Connection made) {
        try {
            made.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
