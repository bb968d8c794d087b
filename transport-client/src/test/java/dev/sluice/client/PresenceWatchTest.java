package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.Sender;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PresenceWatchTest implements PresenceListener {
    private final List<String> told = new CopyOnWriteArrayList<>();
    private final CountDownLatch released = new CountDownLatch(1);

    @Test
    void aListenerThatFallsFarBehindGetsOneSnapshotInPlaceOfTheChanges() {
        try (var session = new ManualSession()) {
            session.bus.watchPresence(this);
            Waits.until("the listener is busy", () -> told.size() == 1);

            for (int id = 0; id < 10_000; id++) {
                session.watch.onJoin(client(id));
                session.watch.onLeave(client(id), Presence.Departure.CUT);
            }
            session.watch.onJoin(client(10_000));
            released.countDown();
            Waits.until("it has caught up", () -> told.size() == 2);
            session.watch.onJoin(client(10_001));

            Waits.until("changes come again", () -> told.size() == 3);
            assertThat(told).containsExactly("snapshot []", "snapshot [10000]", "join 10001");
        }
    }

    @Override
    public void onSnapshot(List<Presence> clients) throws InterruptedException {
        told.add("snapshot " + clients.stream().map(Presence::id).toList());
        released.await();
    }

    @Override
    public void onJoin(Presence client) {
        told.add("join " + client.id());
    }

    private static Presence client(long id) {
        return new Presence(id, new Sender(Sender.Proof.NONE, "", "agent"), Instant.EPOCH, false);
    }
}
