package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Payload;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RequestCommandTest extends HubFixture {
    @Test
    void printsTheReplyWithItsServer() throws Exception {
        bus.serve("double", request -> Payload.of(Map.of("n", 2 * request.data().getLong("n"))));

        Run request = Run.start("request", address, "double", "{\"n\":21}", "--timeout=1m");

        assertThat(request.exits(0).tags()).containsExactly("double");
        JsonNode reply = request.json().get(0);
        assertThat(reply.at("/data/n").asInt()).isEqualTo(42);
        assertThat(reply.at("/sender/claimedName").asText()).isEqualTo("test");
    }

    @Test
    void withNoServerItExitsWith1AtOnce() throws Exception {
        Run request = Run.start("request", address, "nobody", "--timeout=1h");

        assertThat(request.exits(1).err.text()).contains("no server is there for \"nobody\"");
    }

    @Test
    void aServersExceptionIsShownAsPlainText() throws Exception {
        bus.serve("fail", request -> {
            throw new IllegalStateException("disk full\033[2J");
        });

        Run request = Run.start("request", address, "fail", "--timeout=1m");

        assertThat(request.exits(1).err.text())
                .contains("IllegalStateException: disk full")
                .doesNotContain("\033");
    }

    @Test
    void aHubThatStopsBeforeTheReplyExitsWith1() throws Exception {
        var begun = new CountDownLatch(1);
        var done = new CountDownLatch(1);
        bus.serve("slow", request -> {
            begun.countDown();
            done.await();
            return request.payload();
        });
        Run request = Run.start("request", address, "slow", "--timeout=1h");
        begun.await();

        hub.close();

        request.exits(1);
        done.countDown();
        assertThat(request.err.text()).contains("may have run");
    }

    @Test
    void aTimeoutExitsWith3() throws Exception {
        var done = new CountDownLatch(1);
        bus.serve("slow", request -> {
            done.await();
            return request.payload();
        });

        Run request = Run.start("request", address, "slow", "--timeout=100ms").exits(3);
        done.countDown();

        assertThat(request.err.text()).contains("no reply to \"slow\" came within 100ms");
        assertThat(request.out.text()).isEmpty();
    }
}
