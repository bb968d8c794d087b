package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Gap;
import dev.sluice.Inbox;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** What a bridge cannot bring is a gap for those who listen to it, and for nobody else. */
interface BridgeLossCases {
    @Test
    default void whatTheSourceHasDroppedIsAGapForTheSubscriptionsThatOverlap(Rig rig) {
        Site source = Site.open(rig, "logSize=256KiB", "maxEventSize=64KiB");
        Site target = Site.open(rig);
        Inbox listening = target.bus().inbox("*/job/last");
        Inbox other = target.bus().inbox("web2/*");
        BridgeOptions options = BridgeOptions.of("up", "job/*").withPrefix("web1/");

        overrun(source, target, options);
        source.publish("job/last");

        var gap = new Gap(Gap.Cause.BRIDGED, OptionalLong.empty());
        assertThat(Await.delivery(listening)).isEqualTo(gap);
        assertThat(Await.event(listening).tag()).isEqualTo("web1/job/last");
        assertThat(Site.before("web1/job/last", target.replay("web1/job/[fl]*")))
                .containsExactly("web1/job/first", "gap");
        target.publish("web2/last");
        assertThat(Site.before("web2/last", other)).isEmpty();
    }

    @Test
    default void anEventThatIsTooLargeForTheTargetIsAGapOfOneAndTheRestGoOn(Rig rig) {
        Site source = Site.open(rig);
        Site target = Site.open(rig, "maxEventSize=64KiB");
        Inbox all = target.bus().inbox("*");
        Inbox small = target.bus().inbox("small/*");
        source.publish("small/1");
        source.bus().publish("large", Payloads.sized(0, 100_000));
        source.publish("small/2");

        Bridge bridge = source.bridgeTo(target, BridgeOptions.of("up", "*"));

        assertThat(Await.event(all).tag()).isEqualTo("small/1");
        assertThat(Await.delivery(all)).isEqualTo(new Gap(Gap.Cause.BRIDGED, OptionalLong.of(1)));
        assertThat(Await.event(all).tag()).isEqualTo("small/2");
        assertThat(Site.before("small/2", small)).containsExactly("small/1");
        assertThat(target.bus().counters().gaps()).isEqualTo(1);
        Await.until("the bridge has counted", () -> bridge.lost() == 1 && bridge.forwarded() == 2);
    }

    @Test
    default void aTagThatThePrefixMakesTooLongIsAGapAndTheRestGoOn(Rig rig) {
        Site source = Site.open(rig);
        Site target = Site.open(rig);
        source.publish("t".repeat(1024), "last");

        Bridge bridge = source.bridgeTo(target, BridgeOptions.of("up", "*").withPrefix("web1/"));

        assertThat(Site.before("web1/last", target.replay("*"))).containsExactly("gap");
        assertThat(bridge.lost()).isEqualTo(1);
    }

    @Test
    default void aGapCrossesFurtherBridgesButDoesNotComeBack(Rig rig) {
        Site first = Site.open(rig);
        Site second = Site.open(rig, "maxEventSize=64KiB");
        Site third = Site.open(rig);
        first.bridgeTo(second, BridgeCases.ALL);
        second.bridgeTo(first, BridgeCases.ALL);
        second.bridgeTo(third, BridgeCases.ALL);
        Inbox home = first.bus().inbox("*");
        Inbox far = third.bus().inbox("*");

        first.bus().publish("large", Payloads.sized(0, 100_000));
        first.publish("there");
        assertThat(Site.before("there", far)).containsExactly("gap");
        second.publish("back");

        assertThat(Site.before("back", home)).containsExactly("large", "there");
    }

    /** Has the source drop events while its bridge is down, and starts that again. */
    private static void overrun(Site source, Site target, BridgeOptions options) {
        Bridge bridge = source.bridgeTo(target, options);
        source.publish("job/first");
        Await.until("the first event is there", () -> bridge.forwarded() == 1);
        bridge.close();
        Await.result(bridge.whenEnded());
        for (int n = 0; n < 60; n++) {
            source.bus().publish("job/many", Payloads.sized(n, 10_000));
        }
        source.bus().flush();
        source.bridgeTo(target, options);
    }
}
