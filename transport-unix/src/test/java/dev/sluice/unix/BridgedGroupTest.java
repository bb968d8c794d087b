package dev.sluice.unix;

import static dev.sluice.contract.GroupFixtures.JOBS;
import static dev.sluice.contract.GroupFixtures.WORKERS;
import static dev.sluice.contract.GroupFixtures.numbers;
import static dev.sluice.contract.GroupFixtures.publishJobs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import dev.sluice.contract.Rig;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class BridgedGroupTest implements UnixUnderTest {
    @Test
    void anEventThatABridgeLostIsAGapForOneMember(Rig rig) {
        rig.hub("maxEventSize=1KiB");
        String agent = rig.freshAddress();
        rig.bind(agent, rig.hubOptions());
        Bus source = rig.connect(agent, rig.clientOptions());
        Bus target = rig.bus();
        var both = new Recorder();
        rig.bus().join(WORKERS.ordered(), JOBS, both);
        rig.bus().join(WORKERS.ordered(), JOBS, both);
        rig.closeLater(source.bridgeTo(target, BridgeOptions.of("agent", "job/*")));

        source.publish("job/0", Payloads.sized(0, 2048));
        publishJobs(source, 1, 2);

        Await.until("the next event arrives", () -> !both.events().isEmpty());
        assertThat(both.gaps()).containsExactly(new Gap(Gap.Cause.BRIDGED, OptionalLong.of(1)));
        assertThat(numbers(both)).containsExactly(1L);
    }

    @Test
    void aBridgeCannotPublishADeadLetterAndGoesOn(Rig rig) {
        rig.hub();
        String agent = rig.freshAddress();
        rig.bind(agent, rig.hubOptions());
        Bus source = rig.connect(agent, rig.clientOptions());
        var got = new Recorder();
        rig.bus().subscribe(SubscribeOptions.of("$sluice/dead/*", "$sluice/other"), got);
        Bridge bridge = rig.closeLater(
                source.bridgeTo(rig.bus(), BridgeOptions.of("agent", "*").withPrefix("$sluice/")));

        source.publish("dead/workers/job", Payloads.numbered(0));
        source.publish("other", Payloads.numbered(1));

        Await.until(
                "both are settled", () -> bridge.lost() == 1 && !got.events().isEmpty());
        assertThat(got.gaps()).containsExactly(new Gap(Gap.Cause.BRIDGED, OptionalLong.of(1)));
        assertThat(numbers(got)).containsExactly(1L);
    }
}
