package dev.sluice.compatibility.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Hub;
import dev.sluice.contract.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Stands between a scenario's clients and a hub, and writes down each message before it passes it on. So a line never comes
 * before one that caused it. Run on the release's jars, it writes {@code release/wire}.
 */
public final class WireRecorder implements Stage {
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final Map<SocketChannel, String> owners = new ConcurrentHashMap<>();
    private final Set<String> muted = ConcurrentHashMap.newKeySet();
    private final Set<String> cut = ConcurrentHashMap.newKeySet();
    private final Sockets sockets = new Sockets();
    private final Scenario scenario;
    private final Path front;
    private final Path back;
    private volatile boolean restarting;
    private Hub hub;

    private WireRecorder(Scenario scenario, Path directory) throws IOException {
        this.scenario = scenario;
        this.front = Files.createTempDirectory(directory, "f");
        this.back = Files.createTempDirectory(directory, "b");
    }

    /** Takes a directory for the sockets. */
    public static void main(String[] args) throws Exception {
        for (Scenario scenario : Scenario.values()) {
            Files.createDirectories(scenario.file().getParent());
            Files.write(scenario.file(), new WireRecorder(scenario, Path.of(args[0])).record());
        }
    }

    private List<String> record() throws Exception {
        hub = scenario.bind(back);
        try (sockets) {
            sockets.listen(front, this::relay);
            scenario.script.run(this);
            Await.until(
                    "the goodbyes have passed", () -> owners.keySet().stream().noneMatch(SocketChannel::isOpen));
            sockets.check();
            return List.copyOf(lines);
        } finally {
            hub.close();
        }
    }

    @Override
    public String address() {
        return "unix:" + front;
    }

    @Override
    public void step(Step step, String argument) {
        if (step == Step.AWAIT) {
            Await.until(argument, () -> lines.stream().anyMatch(line -> line.startsWith(argument)));
        }
        synchronized (this) {
            lines.add(step.line(argument));
            switch (step) {
                case MUTE -> muted.add(argument);
                case CUT -> {
                    cut.add(argument);
                    owners.keySet().stream()
                            .filter(channel -> argument.equals(owners.get(channel)))
                            .forEach(Sockets::close);
                }
                case MEND -> {
                    muted.remove(argument);
                    cut.remove(argument);
                }
                default -> restarting = step == Step.RESTART;
            }
        }
        if (restarting) {
            hub.close();
            hub = scenario.bind(back);
            restarting = false;
        }
    }

    private void relay(SocketChannel client) throws IOException {
        ByteBuffer frame = Decoder.readFrame(client);
        Message hello = new Decoder().decode(frame).get(0);
        String name = hello.get("name");
        Await.until(name + " may reach the hub", () -> !restarting && !cut.contains(name));
        try (SocketChannel server = sockets.connect(back, hello.connection())) {
            owners.put(client, name);
            owners.put(server, name);
            note(hello.connection() + " > ", hello, frame);
            Sockets.write(server, frame);
            sockets.spawn(client, to -> copy(server, to, hello.connection() + " < ", name));
            copy(client, server, hello.connection() + " > ", "");
        }
    }

    private void copy(SocketChannel from, SocketChannel to, String prefix, String receiver) throws IOException {
        var decoder = new Decoder();
        while (true) {
            ByteBuffer frame = Decoder.readFrame(from);
            synchronized (this) {
                if (muted.contains(receiver) || !to.isOpen()) {
                    continue;
                }
                decoder.decode(frame).forEach(message -> note(prefix, message, frame));
            }
            Sockets.write(to, frame);
        }
    }

    private void note(String prefix, Message message, ByteBuffer frame) {
        if (!message.kind().carriesEvents()) {
            assertThat(Encoder.frames(List.of(Message.parse(message.toString()))))
                    .as("the bytes of %s", message)
                    .isEqualTo(frame);
        }
        // How often a pause begins anew depends on timing, so only the first is kept.
        if (message.kind() != Kind.THROTTLE || lines.stream().noneMatch(line -> line.endsWith("< THROTTLE number=0"))) {
            lines.add(prefix + message);
        }
    }
}
