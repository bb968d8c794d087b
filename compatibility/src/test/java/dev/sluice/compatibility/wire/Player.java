package dev.sluice.compatibility.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.compatibility.wire.Stage.Step;
import dev.sluice.contract.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Goes through a recording in order. It sends the lines of one side, and expects those of the other from today's code. */
abstract class Player implements AutoCloseable {
    final Sockets sockets = new Sockets();
    final Scenario scenario;

    private final Map<String, Link> links = new HashMap<>();
    private final String direction;
    private final Bindings bindings;

    /** The direction is {@code >} for the client's lines and {@code <} for the hub's. */
    Player(Scenario scenario, String direction, Bindings bindings) {
        this.scenario = scenario;
        this.direction = direction;
        this.bindings = bindings;
    }

    /** Opens or accepts the connection of a {@code HELLO}. */
    abstract Link open(String connection) throws IOException;

    /** Sends one message, or several events of one stream. */
    abstract void send(Link link, List<Message> messages);

    /** Waits for what a message in the {@linkplain Link#FREE free lane} stands for, if anything. */
    abstract void expectFree(Link link, Message recorded);

    abstract void onStep(Step step, String argument) throws Exception;

    /** Throws if there is no use in waiting any longer. */
    void check() {
        sockets.check();
    }

    void play() throws IOException {
        List<String> lines = Files.readAllLines(scenario.file());
        for (int next = 0; next < lines.size(); ) {
            try {
                next += play(lines.subList(next, lines.size()));
            } catch (Exception | AssertionError e) {
                throw new AssertionError(
                        scenario.file() + ":" + (next + 1) + ": " + lines.get(next) + "\n" + e.getMessage(), e);
            }
        }
        links.values().forEach(Player::expectNoMore);
        check();
    }

    /** Waits until the condition holds, and fails if the connection ends first. */
    void await(Link link, String what, BooleanSupplier condition) {
        await(what, () -> link.hasEnded() || condition.getAsBoolean());
        assertThat(condition.getAsBoolean())
                .as("%s before the connection ends", what)
                .isTrue();
    }

    void await(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            check();
            return condition.getAsBoolean();
        });
    }

    void cut(String client) {
        links.remove(client + ".pull").close();
        links.remove(client + ".pub").close();
    }

    @Override
    public void close() {
        sockets.close();
    }

    /** Plays the first line, and the events that share its frame. Returns how many lines that was. */
    private int play(List<String> lines) throws Exception {
        String[] parts = lines.get(0).split(" ", 3);
        if (parts[0].equals("!")) {
            onStep(Step.valueOf(parts[1]), parts.length > 2 ? parts[2] : "");
            return 1;
        }
        String connection = parts[0];
        Message message = Message.parse(parts[2]);
        if (message.kind() == Kind.HELLO) {
            expectNoMore(links.put(connection, open(connection)));
        }
        Link link = links.get(connection);
        if (!parts[1].equals(direction)) {
            expect(connection, link, message);
            return 1;
        }
        String stream = connection + " " + direction + " " + message.kind() + " "
                + (message.sub().isEmpty() ? "" : "sub=" + message.sub() + " ");
        var batch = new ArrayList<Message>();
        do {
            batch.add(bindings.translate(
                    connection, Message.parse(lines.get(batch.size()).split(" ", 3)[2])));
        } while (message.kind().carriesEvents()
                && batch.size() < lines.size()
                && lines.get(batch.size()).startsWith(stream));
        send(link, batch);
        return batch.size();
    }

    private void expect(String connection, Link link, Message recorded) {
        if (link.isFree(recorded)) {
            expectFree(link, bindings.translate(connection, recorded));
        } else {
            Queue<Message> lane = link.laneOf(recorded);
            await(link, "this message arrives", () -> !lane.isEmpty());
            bindings.match(connection, recorded, lane.remove());
        }
    }

    private static void expectNoMore(Link link) {
        if (link != null) {
            assertThat(link.surplus())
                    .as("a message that the release did not send")
                    .isEmpty();
        }
    }
}
