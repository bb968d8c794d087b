package dev.sluice.nats;

import dev.sluice.Capability;
import dev.sluice.Event;
import dev.sluice.Membership;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Status;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeState;
import dev.sluice.client.Client;
import dev.sluice.client.DeliveryQueue;
import dev.sluice.client.Position;
import dev.sluice.client.Server;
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
    private final BridgeClaims claims;
    private final ReplyInbox replies = new ReplyInbox();
    private final Responses responses;

    /** By their {@link DeliveryQueue} or {@link Server}. */
    private final Map<Object, Receiver> receivers = new LinkedHashMap<>();

    private @Nullable Link link;

    /** Null while there is no connection. */
    private volatile @Nullable SizeLimit sizeLimit;

    private volatile String diagnosis;

    NatsSession(Client client, NatsConfig config, Security security) {
        this.client = client;
        this.loop = new Loop(client::onFatal);
        this.context = new Context(
                client, config, loop, new StreamReader(config, loop, this), new Goodbyes(), NUID.nextGlobal());
        this.dialer = new Dialer(client, config, security, loop, this::onLink, this::onDown);
        this.claims = new BridgeClaims(context);
        this.sender = new EventSender(context, claims);
        this.responses = new Responses(context);
        this.diagnosis = "no server of " + config + " has answered yet; check that nats-server is running";
    }

    @Override
    public void start() {
        loop.execute(dialer::dial);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(
                Capability.HEADERS,
                Capability.GROUPS,
                Capability.REQUESTS,
                Capability.BRIDGES,
                Capability.RETRY_WHEN_REFUSED);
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
        Membership membership = queue.membership().orElse(null);
        open(queue, membership == null ? new NatsSubscription(context, queue) : new Member(context, queue, membership));
    }

    @Override
    public void unsubscribe(DeliveryQueue queue) {
        close(queue);
    }

    @Override
    public CompletableFuture<Boolean> deleteGroup(String name) {
        var answer = new CompletableFuture<Boolean>();
        loop.execute(() -> GroupConsumer.delete(context, name, answer));
        return answer;
    }

    @Override
    public CompletableFuture<Event> request(String tag, Payload payload, boolean nested) {
        var request = new Request(context, replies, tag, payload, nested);
        loop.execute(request::start);
        return request.reply;
    }

    @Override
    public void serve(Server server) {
        open(server, new RequestServer(context, server, responses));
    }

    @Override
    public void unserve(Server server) {
        close(server);
    }

    @Override
    public CompletableFuture<Void> flushReplies() {
        var flushed = new CompletableFuture<Void>();
        loop.execute(() -> responses.flush(() -> flushed.complete(null)));
        return flushed;
    }

    @Override
    public long hubId() {
        return context.stream().epoch();
    }

    @Override
    public CompletableFuture<BridgeState> claimBridge(BridgeClaim claim) {
        var answer = new CompletableFuture<BridgeState>();
        loop.execute(() -> claims.claim(claim, answer));
        return answer;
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
            responses.abandon();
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

    private void open(Object key, Receiver receiver) {
        loop.execute(() -> {
            receivers.put(key, receiver);
            receiver.open();
        });
    }

    private void close(Object key) {
        loop.execute(() -> Objects.requireNonNull(receivers.remove(key)).close());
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
            replies.onCut();
            receivers.values().forEach(Receiver::open);
        }
    }

    private void sayGoodbye(Deadline deadline, CompletableFuture<Void> stopped) {
        boolean busy = link != null
                && (link.isChangingConsumers() || !context.goodbyes().areSaid());
        if (busy && deadline.leftNanos() > 0) {
            loop.after(GOODBYE_CHECK, () -> sayGoodbye(deadline, stopped));
        } else {
            context.stream().setLink(null);
            dialer.stop();
            stopped.complete(null);
        }
    }
}
