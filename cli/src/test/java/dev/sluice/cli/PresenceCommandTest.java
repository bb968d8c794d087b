package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import dev.sluice.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

class PresenceCommandTest extends HubFixture {
    @Test
    void listsTheOtherClients() throws Exception {
        List<JsonNode> lines = Run.start("presence", address).exits(0).json();

        assertThat(lines).singleElement().satisfies(client -> {
            assertThat(client.path("name").asText()).isEqualTo("test");
            assertThat(client.at("/sender/identity").asText()).isEqualTo(USER);
        });
    }

    @Test
    void followsJoinsAndLeavesUntilASignal() throws Exception {
        try (Run follow = Run.start("presence", address, "--follow").listening()) {
            Bus.connect(address + "?name=web1").close();
            follow.out.await("goodbye");

            List<JsonNode> lines = follow.signal().exits(Exit.SIGNALLED).json();
            assertThat(lines).hasSize(3);
            assertThat(lines.get(0).at("/snapshot/0/name").asText()).isEqualTo("test");
            assertThat(lines.get(1).at("/join/name").asText()).isEqualTo("web1");
            assertThat(lines.get(2).at("/leave/id")).isEqualTo(lines.get(1).at("/join/id"));
        }
    }

    @Test
    void endsWhenTheRulesNoLongerAllowIt() throws Exception {
        try (Run follow = Run.start("presence", address, "--follow").listening()) {
            hub.replaceRules(List.of(Rule.publish("*", "*"), Rule.subscribe("*", "*")));

            assertThat(follow.exits(1).err.text()).contains("denied", "status");
        }
    }
}
