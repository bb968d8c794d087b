package dev.sluice.nats;

import dev.sluice.Capability;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.client.Session;
import dev.sluice.runtime.Deadline;
import io.nats.client.NUID;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One bus's half on NATS. It passes each call to the loop, and there to the part whose job it is. */
final class NatsSession implements Session, StreamReader.Listener {
    private static final Duration GOODBYE_CHECK = Duration.ofMillis(1);

    private final Client client;
    private final Loop loop;
    private final Context context;
    private final Dialer dialer;
    private final EventSender sender;
    private final Map<DeliveryQueue, Receiver> receivers = new LinkedHashMap<>();
    private @Nullable Link link;

    /** Null while there is no connection. */
    private volatile @Nullable SizeLimit sizeLimit;

    private volatile String diagnosis;

    NatsSession(Client client, NatsConfig config, Security security) {
        this.client = client;
        this.loop = new Loop(client::onFatal);
        this.context = new Context(client, config, loop, new StreamReader(config, loop, this), NUID.nextGlobal());
        this.dialer = new Dialer(client, config, security, loop, this::onLink, this::onDown);
        this.sender = new EventSender(context);
        this.diagnosis = "no server of " + config + " has answered yet; check that nats-server is running";
    }

    @Override
    public void start() {
        loop.execute(() -> {
            sender.start();
            dialer.dial();
        });
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.HEADERS, Capability.RETRY_WHEN_REFUSED);
    }

    @Override
    public Payload prepare(String tag, Payload payload) {
        SizeLimit limit = sizeLimit;
        SluiceException refusal = limit == null ? null : limit.refusalOf(payload, 0);
        if (refusal != null) {
            throw refusal;
        }
        return payload;
    }

    @Override
    public void onQueued(int size) {
        sender.onQueued();
    }

    @Override
    public void subscribe(DeliveryQueue queue) {
        Receiver receiver = new NatsSubscription(context, queue);
        loop.execute(() -> {
            receivers.put(queue, receiver);
            receiver.open();
        });
    }

    @Override
    public void unsubscribe(DeliveryQueue queue) {
        loop.execute(() -> Objects.requireNonNull(receivers.remove(queue)).close());
    }

    @Override
    public String cursor(Position position) {
        return Cursors.spell(position);
    }

    @Override
    public CompletableFuture<Status> status() {
        if (sizeLimit == null) {
            throw new SluiceException(Reason.UNREACHABLE, diagnosis);
        }
        return StatusQuery.start(context);
    }

    @Override
    public String diagnosis() {
        return diagnosis;
    }

    @Override
    public CompletableFuture<Void> stop(Duration timeout) {
        var stopped = new CompletableFuture<Void>();
        Deadline deadline = Deadline.after(timeout);
        loop.execute(() -> {
            sender.stop();
            receivers.values().forEach(Receiver::close);
            sayGoodbye(deadline, stopped);
        });
        return stopped;
    }

    @Override
    public void release(Duration timeout) {
        loop.close(timeout);
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(task);
    }

    @Override
    public void onView(StreamView view) {
        boolean news = sizeLimit == null;
        sizeLimit = view.sizeLimit();
        sender.onView(view);
        diagnosis = "the NATS server is slow or has only just lost its quorum; check the servers, or allow more time";
        if (news) {
            client.onConnected();
        }
    }

    @Override
    public void onTrouble(String problem) {
        diagnosis = problem;
    }

    @Override
    public void onUseless(SluiceException cause) {
        dialer.drop(cause);
    }

    private void onLink(Link next) {
        link = next;
        context.stream().setLink(next);
    }

    private void onDown(SluiceException cause) {
        diagnosis = String.valueOf(cause.getMessage());
        sizeLimit = null;
        if (link != null) {
            link = null;
            context.stream().setLink(null);
            receivers.values().forEach(Receiver::open);
        }
    }

    private void sayGoodbye(Deadline deadline, CompletableFuture<Void> stopped) {
        if (link != null && link.isChangingConsumers() && deadline.leftNanos() > 0) {
            loop.after(GOODBYE_CHECK, () -> sayGoodbye(deadline, stopped));
        } else {
            context.stream().setLink(null);
            dialer.stop();
            stopped.complete(null);
        }
    }
}
