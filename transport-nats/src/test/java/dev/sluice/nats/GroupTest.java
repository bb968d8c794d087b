package dev.sluice.nats;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Status;
import dev.sluice.contract.Await;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Recorder;
import io.nats.client.Connection;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What groups do where JetStream's consumers differ from a hub's groups. */
class GroupTest extends WithServer {
    @Test
    void aPurgeWhileNoMemberIsThereGivesTheNextOneAGap() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        try (Bus first = rig.bus("closeTimeout=30s")) {
            first.join(WORKERS, JOBS, event -> {});
        }
        publishJobs(bus, 0, 3);

        admin().purgeStream("sluice");
        var member = new Recorder();
        bus.join(WORKERS, JOBS, member);
        publishJobs(bus, 3, 4);

        Await.until("the event arrives", () -> member.events().size() == 1);
        assertThat(member.deliveries().get(0)).isEqualTo(new Gap(Gap.Cause.OVERRUN, OptionalLong.empty()));
        assertThat(numbers(member)).containsExactly(3L);
    }

    @Test
    void aGroupSurvivesTheServerAndIsMadeAnewWithItsStream() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        var member = new Recorder();
        rig.bus().join(WORKERS, JOBS, member);

        server.close();
        server.start("");
        publishJobs(bus, 0, 1);
        member.awaitEvents(1);
        assertThat(member.gaps()).isEmpty();
        admin().deleteStream("sluice");
        publishJobs(bus, 1, 2);

        Await.until("the event arrives", () -> member.events().size() == 2);
        assertThat(numbers(member)).containsExactly(0L, 1L);
        assertThat(member.gaps()).containsExactly(new Gap(Gap.Cause.HUB_RESTARTED, OptionalLong.empty()));
    }

    @Test
    void membersThatJoinTogetherMakeOneGroupOfAnyName() {
        server.start("");
        Membership odd = Membership.of("a.b/c > 100% \u00e9").withBackoff(Duration.ofMillis(1));
        Bus bus = rig.bus();
        List<Bus> members = Stream.generate(rig::bus).limit(4).toList();
        Handler failing = event -> {
            throw new IllegalStateException("always");
        };

        members.stream()
                .map(member -> member.joinAsync(odd, JOBS, failing))
                .toList()
                .forEach(Await::result);
        Inbox deadLetters = bus.inbox("$sluice/dead/*");
        publishJobs(bus, 0, 1);

        assertThat(Await.event(deadLetters).tag()).isEqualTo("$sluice/dead/a.b%2Fc > 100%25 \u00e9/job/0");
        Status.Group group = bus.status().groups().get(0);
        assertThat(group.name()).isEqualTo(odd.group());
        assertThat(group.patterns()).containsExactly("job/*");
        assertThat(group.deadLetters()).isEqualTo(1);
    }

    @Test
    @Tag("long")
    void theServerTakesBackWhatASilentMemberHadButNotWhatASlowOneHas() throws Exception {
        server.start("");
        Bus bus = rig.bus();
        Gate gate = rig.gate();
        rig.bus().join(WORKERS.withAckTimeout(Duration.ofHours(1)), JOBS, event -> gate.pass());
        publishJobs(bus, 0, 1);
        gate.awaitArrival();
        publishJobs(bus, 1, 2);
        Connection silent = plainClient();
        var inbox = silent.subscribe("silent");
        silent.publish("$JS.API.CONSUMER.MSG.NEXT.sluice.sluice-group-workers", "silent", new byte[0]);
        assertThat(inbox.nextMessage(Await.PATIENCE).getSubject()).isEqualTo("sluice.job.1");

        var other = new Recorder();
        bus.join(WORKERS, JOBS, other);

        Event takenBack = other.awaitEvents(1).get(0);
        assertThat(takenBack.tag()).isEqualTo("job/1");
        assertThat(takenBack.attempt()).isEqualTo(2);
    }
}
