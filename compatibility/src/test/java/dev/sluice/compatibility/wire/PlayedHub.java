package dev.sluice.compatibility.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/** Plays the release's hub to today's clients, which run the scenario's script. */
final class PlayedHub extends Player implements Stage {
    private final Map<String, Queue<Link>> accepted = new ConcurrentHashMap<>();
    private final Map<Stream, Long> sentBytes = new HashMap<>();
    private final Set<Stream> probed = new HashSet<>();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final Path directory;
    private Future<?> script;

    PlayedHub(Scenario scenario, Path directory) {
        super(scenario, "<", new Bindings("client", "sub"));
        this.directory = directory;
    }

    void play(Rig rig) throws IOException {
        sockets.listen(directory, channel -> new Link(channel, PlayedHub::lane).read((link, message) -> {
            if (message.kind() == Kind.HELLO) {
                accepted(message.connection()).add(link);
            }
        }));
        script = rig.call(() -> {
            scenario.script.run(this);
            return true;
        });
        play();
        Await.result(script);
    }

    @Override
    public String address() {
        return "unix:" + directory;
    }

    /** The script waits here until the recording has come to the same step. */
    @Override
    public void step(Step step, String argument) {
        var request = new Request(step.line(argument), new CompletableFuture<>());
        requests.add(request);
        Await.result(request.done());
    }

    @Override
    void onStep(Step step, String argument) {
        await("the script comes to this step", () -> !requests.isEmpty());
        Request request = requests.remove();
        assertThat(request.line()).isEqualTo(step.line(argument));
        if (step == Step.CUT) {
            cut(argument);
        }
        request.done().complete(null);
    }

    @Override
    Link open(String connection) {
        await("the client connects", () -> !accepted(connection).isEmpty());
        return accepted(connection).remove();
    }

    /** Sends nothing that the release's hub would have held back, given what today's client has told it. */
    @Override
    void send(Link link, List<Message> messages) {
        Message first = messages.get(0);
        var stream = new Stream(link, first.sub());
        if (first.kind() == Kind.DELIVER) {
            long sent = sentBytes.getOrDefault(stream, 0L);
            Predicate<Message> grants = message -> message.sub().equals(first.sub()) && message.number("credit") > sent;
            await(
                    link,
                    "the client grants credit",
                    () -> link.hasSeen(Kind.PROGRESS, grants) || link.hasSeen(Kind.SUBSCRIBE, grants));
            sentBytes.put(stream, sent + Encoder.stream(messages).remaining());
        } else if (first.kind() == Kind.THROTTLE) {
            await(
                    link,
                    "the client says that its consumer publishes",
                    () -> link.hasSeen(Kind.PROGRESS, progress -> progress.number("publishes") == 1));
        } else if (first.kind() == Kind.MARK && first.number("probe") == 1) {
            probed.add(stream);
        }
        link.send(messages);
        if (first.kind() == Kind.BYE) {
            link.close();
        }
    }

    /** A goodbye makes up for a report and for an {@code UNSUBSCRIBE}. */
    @Override
    void expectFree(Link link, Message recorded) {
        Predicate<Message> same = message -> message.sub().equals(recorded.sub());
        if (recorded.kind() == Kind.PROGRESS && probed.remove(new Stream(link, recorded.sub()))) {
            Predicate<Message> confirms = same.and(progress -> progress.number("count") >= recorded.number("count"));
            await("the client answers the probe", () -> link.hasEnded() || link.hasSeen(Kind.PROGRESS, confirms));
        } else if (recorded.kind() == Kind.UNSUBSCRIBE) {
            await("the client unsubscribes", () -> link.hasEnded() || link.hasSeen(Kind.UNSUBSCRIBE, same));
        }
    }

    @Override
    void check() {
        super.check();
        if (script.isDone()) {
            Await.result(script);
        }
    }

    private Queue<Link> accepted(String connection) {
        return accepted.computeIfAbsent(connection, key -> new ConcurrentLinkedQueue<>());
    }

    private static String lane(Message message) {
        return switch (message.kind()) {
            case PING, SYNC, PROGRESS, UNSUBSCRIBE -> Link.FREE;
            case THROTTLE -> "throttle";
            default -> "";
        };
    }

    private record Stream(Link link, String sub) {}

    private record Request(String line, CompletableFuture<Void> done) {}
}
