package dev.sluice.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The source, the bridge and the target are processes, and are killed in turn. {@code -Dbridge.kills=N} kills more often. */
class BridgeKillTest {
    private static final int KILLS = Integer.getInteger("bridge.kills", 3);
    private static final int EVENTS_PER_KILL = 3_000;

    private final List<Process> processes = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void killAll() throws InterruptedException {
        for (Process process : processes) {
            kill(process);
        }
    }

    @Test
    @Timeout(3600)
    void eachEventArrivesOnceAndInOrderAndIsStoredWithItsHeaders() throws Exception {
        String from = "unix:" + directory.resolve("from");
        String to = "unix:" + directory.resolve("to");
        List<List<String>> commands = List.of(
                List.of("bridge", from, to, "*", "--name", "up"),
                List.of("hub", to + "?store=" + directory.resolve("to-store")),
                List.of("hub", from + "?store=" + directory.resolve("from-store")));
        for (List<String> command : commands) {
            processes.add(start(command));
        }
        Options patient = Options.defaults()
                .with("lazy", "true")
                .with("connectTimeout", Duration.ofSeconds(Run.DEADLINE_SECONDS))
                .with("publishTimeout", Duration.ofSeconds(Run.DEADLINE_SECONDS));

        try (Bus source = Bus.connect(from, patient);
                Bus target = Bus.connect(to, patient);
                Inbox inbox = target.inbox(SubscribeOptions.of("*").fromStart())) {
            long sent = 0;
            long seen = 0;
            for (int kill = 0; kill < KILLS; kill++) {
                long flowing = sent + 1;
                for (int i = 0; i < EVENTS_PER_KILL; i++) {
                    publish(source, sent++, i % 100 == 99 ? 100_000 : 100);
                }
                // The first of these has arrived, so the kill meets the others on their way.
                seen = expect(inbox, seen, flowing);
                int victim = kill % commands.size();
                kill(processes.get(victim));
                processes.set(victim, start(commands.get(victim)));
            }
            publish(source, sent++, 0);
            expect(inbox, seen, sent);
            source.flush();
            expect(target.inbox(SubscribeOptions.of("*").fromStart()), 0, sent);
        }
    }

    private static void publish(Bus bus, long n, int size) {
        bus.publish("job", Payload.of(Map.of("n", n, "x", new byte[size])), Map.of("trace", "t" + n));
    }

    private static long expect(Inbox inbox, long from, long to) {
        for (long n = from; n < to; n++) {
            Event event = HubFixture.next(inbox);
            assertThat(event.data().getLong("n")).isEqualTo(n);
            assertThat(event.headers()).containsEntry("trace", "t" + n);
        }
        return to;
    }

    private static Process start(List<String> arguments) throws IOException {
        return new ProcessBuilder(Run.command(arguments.toArray(String[]::new)))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static void kill(Process process) throws InterruptedException {
        assertThat(process.destroyForcibly().waitFor(Run.DEADLINE_SECONDS, SECONDS))
                .isTrue();
    }
}
