package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The code of the manual's pages on requests and presence. */
class RequestsAndPresenceTest extends OnABus {
    @Test
    void aMasterAsksAnAgentForItsDiskSize() {
        Bus master = bus;
        try (Bus agent = Bus.connect(address)) {
            agent.serve("disk/web1", request -> {
                long bytes = new File(request.data().getString("path")).getTotalSpace();
                return Payload.of(Map.of("bytes", bytes));
            });

            Event reply = master.request("disk/web1", Payload.of(Map.of("path", "/")), Duration.ofSeconds(30));

            assertThat(reply.data().getLong("bytes")).isEqualTo(new File("/").getTotalSpace());
        }
    }

    @Test
    void aMasterFollowsItsAgents() throws InterruptedException {
        BlockingQueue<String> news = new LinkedBlockingQueue<>();
        bus.watchPresence(new PresenceListener() {
            @Override
            public void onSnapshot(List<Presence> clients) {
                news.add(clients.size() + " present");
            }

            @Override
            public void onJoin(Presence client) {
                news.add(client.name() + " joined");
            }

            @Override
            public void onLeave(Presence client, Presence.Departure how) {
                news.add(client.name() + " left: " + how);
            }
        });

        Bus.connect(address + "?name=web1").close();

        for (String line : List.of("1 present", "web1 joined", "web1 left: GOODBYE")) {
            assertThat(news.poll(HANG.toSeconds(), TimeUnit.SECONDS)).isEqualTo(line);
        }
    }
}
