package dev.sluice.cli;

import dev.sluice.Bus;
import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.SluiceException;
import dev.sluice.cli.io.Console;
import dev.sluice.cli.json.JsonViews;
import dev.sluice.cli.json.JsonWriter;
import dev.sluice.syntax.Address;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "presence",
        description = {
            "List the other clients of a hub, one JSON line each.",
            "With --follow it prints {\"snapshot\": [...]}, and then each {\"join\": ...} and {\"leave\": ...}."
        },
        footer = {"  sluice presence unix:/tmp/bus", "  sluice presence unix:/tmp/bus --follow"})
final class PresenceCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "ADDRESS", description = "The hub.")
    private String address = "";

    @Option(names = "--follow", description = "Go on with each join and leave. A reconnect gives a new snapshot.")
    private boolean follow;

    PresenceCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (Bus bus = Bus.connect(address)) {
            if (follow) {
                follow(bus);
            } else {
                others(bus.present()).forEach(client -> console.result(JsonWriter.compact(client)));
            }
            return Exit.OK;
        }
    }

    /** Prints on this thread, where a signal and a failure of stdout end the command. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only passes a failure on.
    private void follow(Bus bus) throws InterruptedException {
        var lines = new Lines();
        bus.watchPresenceAsync(lines).exceptionally(failure -> {
            lines.onFailure((SluiceException) failure);
            return null;
        });
        try {
            for (boolean first = true; ; first = false) {
                Object line = lines.queue.take();
                if (line instanceof SluiceException failure) {
                    throw failure;
                }
                if (first) {
                    console.note("listening on " + Address.parse(address, Map.of()));
                }
                console.result(JsonWriter.compact(line));
                console.flush();
            }
        } finally {
            lines.stop();
        }
    }

    private static List<Map<String, @Nullable Object>> others(List<Presence> clients) {
        return clients.stream()
                .filter(client -> !client.self())
                .map(PresenceCommand::view)
                .toList();
    }

    private static Map<String, @Nullable Object> view(Presence client) {
        Map<String, @Nullable Object> view = new LinkedHashMap<>();
        view.put("name", client.name());
        view.putAll(JsonViews.fields(client));
        view.remove("self");
        return view;
    }

    /** Hands each line, or the failure, to the command's thread, and waits while that is behind. */
    private static final class Lines implements PresenceListener {
        private final BlockingQueue<Object> queue = new LinkedBlockingQueue<>(64);
        private volatile boolean stopped;

        @Override
        public void onSnapshot(List<Presence> clients) throws InterruptedException {
            put(Map.of("snapshot", others(clients)));
        }

        @Override
        public void onJoin(Presence client) throws InterruptedException {
            put(Map.of("join", view(client)));
        }

        @Override
        public void onLeave(Presence client, Presence.Departure how) throws InterruptedException {
            Map<String, @Nullable Object> view = view(client);
            view.put("reason", how.name().toLowerCase(Locale.ROOT));
            put(Map.of("leave", view));
        }

        @Override
        public void onFailure(SluiceException cause) {
            try {
                put(cause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        private void put(Object line) throws InterruptedException {
            if (!stopped) {
                queue.put(line);
            }
        }

        /** Frees a listener that is waiting, so that the bus's close need not. */
        void stop() {
            stopped = true;
            queue.clear();
        }
    }
}
