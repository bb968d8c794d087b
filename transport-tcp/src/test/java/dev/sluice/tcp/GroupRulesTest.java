package dev.sluice.tcp;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.awaitDone;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.workers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Rule;
import dev.sluice.SluiceException.Reason;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Groups under rules. The master may publish, subscribe and read the status, and each agent may read its own jobs. */
class GroupRulesTest implements OverTls {
    private static final Rule OWN_JOBS = Rule.subscribe("cert:web*", "job/{name}/*");
    private static final Rule MAY_JOIN = Rule.group("cert:web*", "workers");

    @Test
    void joiningAndDeletingEachNeedARuleOfTheirOwn(Rig rig) {
        hub(rig, OWN_JOBS, MAY_JOIN, Rule.admin("cert:boss"));
        Bus web1 = agent(rig, "web1");
        Bus master = agent(rig, "master");
        web1.join(WORKERS, JOBS, event -> {});

        assertThat(Expect.failure(Reason.DENIED, () -> master.join(WORKERS, JOBS, event -> {})))
                .hasMessageContaining("to join the group \"workers\"");
        Expect.failure(Reason.DENIED, () -> web1.join(Membership.of("others"), JOBS, event -> {}));
        Expect.failure(Reason.DENIED, () -> master.deleteGroup("workers"));
        Expect.failure(Reason.DENIED, () -> web1.deleteGroup("workers"));
        assertThat(agent(rig, "boss").deleteGroup("workers")).isTrue();
    }

    @Test
    void anEventThatNoPresentMemberMayReadWaitsAndBlocksNoOther(Rig rig) {
        hub(rig, OWN_JOBS, MAY_JOIN);
        Bus master = agent(rig, "master");
        var first = new Recorder();
        var second = new Recorder();
        agent(rig, "web1").join(WORKERS, JOBS, first);

        IntStream.range(0, 400).forEach(i -> master.publish("job/web" + (2 - i % 2) + "/run", Payloads.numbered(i)));
        first.awaitEvents(200);
        Await.until("only the other's jobs are left", () -> workers(master).backlog() == 200);
        agent(rig, "web2").join(WORKERS, JOBS, second);
        awaitDone(master);

        assertThat(numbers(first)).hasSize(200).allMatch(number -> number % 2 == 1);
        assertThat(numbers(second)).hasSize(200).allMatch(number -> number % 2 == 0);
    }

    @Test
    void aDeadLetterIsReadOnlyByThoseWhoMayReadItsOriginal(Rig rig) {
        hub(rig, OWN_JOBS, MAY_JOIN, Rule.subscribe("cert:web2", "$sluice/*"));
        Bus master = agent(rig, "master");
        Bus web1 = agent(rig, "web1");
        Inbox own = web1.inbox("$sluice/dead/*");
        Inbox other = agent(rig, "web2").inbox(SubscribeOptions.of("$sluice/dead/*", "job/web2/end"));
        web1.join(WORKERS, JOBS, event -> {
            throw new IllegalStateException("always");
        });

        master.publish("job/web1/run", Payloads.numbered(0));
        Event letter = Await.event(own);
        master.publish("job/web2/end", Payloads.numbered(1));

        assertThat(letter.tag()).isEqualTo("$sluice/dead/workers/job/web1/run");
        assertThat(letter.sender().identity()).isEqualTo("master");
        assertThat(Await.event(other).tag()).isEqualTo("job/web2/end");
    }

    @Test
    void newRulesChangeWhatAMemberGetsAndCanEndIt(Rig rig) {
        Hub hub = hub(rig, OWN_JOBS, MAY_JOIN);
        Bus master = agent(rig, "master");
        var member = new Recorder();
        agent(rig, "web1").join(WORKERS, JOBS, member);
        master.publish("job/web2/run", Payloads.numbered(0));
        master.publish("job/web1/run", Payloads.numbered(1));
        member.awaitEvents(1);

        hub.replaceRules(rules(Rule.subscribe("cert:web1", "job/*"), MAY_JOIN));
        awaitDone(master);
        hub.replaceRules(rules(OWN_JOBS));

        assertThat(numbers(member)).containsExactly(1L, 0L);
        Await.until("the member has ended", () -> member.toString().contains("to join the group"));
    }

    private Hub hub(Rig rig, Rule... rules) {
        return hubWith(rig, rules(rules).toArray(Rule[]::new));
    }

    private static List<Rule> rules(Rule... more) {
        return Stream.concat(Stream.of(Rule.publish("cert:master", "*"), Rule.status("cert:master")), Stream.of(more))
                .toList();
    }
}
