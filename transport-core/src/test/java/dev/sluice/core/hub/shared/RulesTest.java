package dev.sluice.core.hub.shared;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Rule;
import dev.sluice.Sender;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesTest {
    private static final int AGENTS = 100_000;

    /** To try every rule on every agent would take ten billion matches, which no test's timeout allows. */
    @Test
    void aClientCostsNothingForTheRulesThatNameOthers() {
        var rules = new Rules(IntStream.range(0, AGENTS)
                .mapToObj(i -> Rule.publish("cert:web" + i, "ret/" + i))
                .toList());

        assertThat(IntStream.range(0, AGENTS).allMatch(i -> mayPublish(rules, "web" + i, "ret/" + i)))
                .isTrue();
        assertThat(mayPublish(rules, "web1", "ret/10")).isFalse();
    }

    @Test
    void aClientHasTheRulesForItsNameAndThoseWhoseWildcardsMatchIt() {
        var rules = new Rules(List.of(
                Rule.publish("cert:web*", "wide"),
                Rule.publish("cert:web1", "own"),
                Rule.publish("user:web1", "user"),
                Rule.publish("cert:web[*]", "star"),
                Rule.publish("cert:web[", "bracket")));
        List<String> tags = List.of("wide", "own", "user", "star", "bracket");

        assertThat(Stream.of("web1", "web*", "web[", "db1").map(name -> tags.stream()
                        .filter(tag -> mayPublish(rules, name, tag))
                        .toList()))
                .containsExactly(
                        List.of("wide", "own"), List.of("wide", "star"), List.of("wide", "bracket"), List.of());
    }

    private static boolean mayPublish(Rules rules, String certificate, String tag) {
        byte[] bytes = tag.getBytes(UTF_8);
        return rules.accessOf(new Sender(Sender.Proof.CERTIFICATE, certificate, "agent"))
                .mayPublish(bytes, bytes.length);
    }
}
