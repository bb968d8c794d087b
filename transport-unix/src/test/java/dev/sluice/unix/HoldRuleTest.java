package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Rule;
import dev.sluice.Status;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules cap the hold of each identity. */
class HoldRuleTest implements UnixUnderTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1h | 365d | ''                     | PT1H
            1h | 365d | cert:recorder 1h       | PT2S
            1h | 365d | cert:recorder 1h, * 5s | PT5S
            1h | 365d | user:* 10m, * 5s       | PT10M
            1s | 365d | user:* 10m             | PT1S
            1h | 1m   | user:* 10m             | PT1M
            1h | 365d | user:* 0               | PT0S
            """)
    void aHoldIsWhatWasAskedWithinTheLongestRuleAndMaxHold(
            String asked, String maxHold, String rules, Duration granted, Rig rig) {
        Hub hub = rig.bind(rig.address(), rig.hubOptions("maxHold=" + maxHold).withRules(rulesWithHolds(rules)));

        rig.bus("hold=" + asked).inbox("a");

        assertThat(feeds(hub)).extracting(Status.Feed::hold).containsExactly(granted);
    }

    @Test
    void aNewCapFreesABusThatAStuckSubscriptionHasStopped(Rig rig) {
        Hub hub = rig.hub("logSize=256KiB");
        rig.bus("hold=1h").inbox("a");
        Bus publisher = rig.bus();
        for (int number = 0; number < 300; number++) {
            publisher.publish("a", Payloads.sized(number, 2_000));
        }
        Await.until("publishers wait", () -> feeds(hub).get(0).holding());

        hub.replaceRules(rulesWithHolds("* 10ms"));

        publisher.flush();
        assertThat(hub.status().traffic().expiredHolds()).isEqualTo(1);
        hub.replaceRules(rulesWithHolds("* 2h"));
        Await.until("it has what it asked for", () -> feeds(hub).get(0).hold().equals(HOUR));
    }

    @Test
    void aDeadConsumerWhoseHoldWasCutIsStillSucceeded(Rig rig) {
        Hub hub = rig.hub();
        Child first = Child.start(rig, AuditorProgram.class, rig.address());
        first.line();
        first.close();
        Await.until(
                "the hub notices the cut",
                () -> hub.status().clients().get(0).connections().isEmpty());
        hub.replaceRules(rulesWithHolds("* 30s"));
        Await.until("its hold is cut", () -> !feeds(hub).get(0).hold().equals(HOUR));

        rig.bus().inbox(AuditorProgram.AUDIT);

        assertThat(hub.status().clients()).singleElement().matches(client -> !client.connections()
                .isEmpty());
    }

    /** Allows all publishing and subscribing, and the holds written as in {@code "* 5s, user:a 1h"}. */
    private static List<Rule> rulesWithHolds(String holds) {
        var rules = new ArrayList<>(List.of(Rule.publish("*", "*"), Rule.subscribe("*", "*")));
        for (String hold : holds.isEmpty() ? new String[0] : holds.split(", ", -1)) {
            String[] words = hold.split(" ", -1);
            rules.add(new Rule(Rule.Action.HOLD, words[0], words[1]));
        }
        return rules;
    }

    private static List<Status.Feed> feeds(Hub hub) {
        return hub.status().clients().stream()
                .flatMap(client -> client.subscriptions().stream())
                .toList();
    }
}
