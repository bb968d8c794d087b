package dev.sluice.compatibility.wire;

import dev.sluice.Hub;
import dev.sluice.compatibility.wire.Stage.Step;
import dev.sluice.contract.Await;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Plays the release's clients to today's hub. */
final class PlayedClient extends Player {
    private final Path directory;
    private CompletableFuture<Hub> hub;

    PlayedClient(Scenario scenario, Path directory) {
        super(scenario, ">", new Bindings("epoch", "session", "position"));
        this.directory = directory;
        this.hub = CompletableFuture.completedFuture(scenario.bind(directory));
    }

    @Override
    Link open(String connection) throws IOException {
        Await.result(hub);
        SocketChannel channel = sockets.connect(directory, connection);
        var link = new Link(channel, PlayedClient::lane);
        sockets.spawn(channel, open -> link.read(PlayedClient::echoThrottle));
        return link;
    }

    @Override
    void send(Link link, List<Message> messages) {
        Kind kind = messages.get(0).kind();
        if (kind != Kind.THROTTLE) {
            link.send(messages);
        }
        if (kind == Kind.BYE) {
            await("the hub closes the connection", link::hasEnded);
        }
    }

    @Override
    void expectFree(Link link, Message recorded) {
        if (recorded.kind() == Kind.ACK) {
            long number = recorded.number("number");
            await(
                    link,
                    "the hub acknowledges this much",
                    () -> link.hasSeen(Kind.ACK, ack -> ack.number("number") >= number));
        } else if (recorded.kind() == Kind.THROTTLE) {
            boolean off = recorded.number("number") == 0;
            await(
                    link,
                    off ? "the hub lifts the throttle" : "the hub throttles",
                    () -> link.hasSeen(Kind.THROTTLE, throttle -> (throttle.number("number") == 0) == off));
        }
    }

    @Override
    void onStep(Step step, String argument) {
        if (step == Step.CUT) {
            cut(argument);
        } else if (step == Step.RESTART) {
            // A closing hub may wait for the client's next lines.
            hub = hub.thenApplyAsync(old -> {
                old.close();
                return scenario.bind(directory);
            });
        }
    }

    @Override
    public void close() {
        super.close();
        Await.result(hub).close();
    }

    private static String lane(Message message) {
        return switch (message.kind()) {
            case PING, MARK, THROTTLE -> Link.FREE;
            case ACK -> message.number("last") == 0 ? Link.FREE : "";
            default -> message.sub();
        };
    }

    /** The recorded echo has the recorded number, so this answers in its place. */
    private static void echoThrottle(Link link, Message message) {
        if (message.kind() == Kind.THROTTLE && message.number("number") != 0) {
            link.send(List.of(message));
        }
    }
}
