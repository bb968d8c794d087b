package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Two hubs that are bridged both ways, each with a flood of 1 MiB. */
final class BridgedFloods {
    private BridgedFloods() {}

    /** Fails unless each flood reaches the other hub in order and with no gap. */
    static void check(Rig rig, String... hubSettings) {
        int each = 256;
        List<Site> sites = List.of(Site.open(rig, hubSettings), Site.open(rig, hubSettings));
        List<Recorder> got = List.of(new Recorder(), new Recorder());
        for (int i = 0; i < sites.size(); i++) {
            sites.get(1 - i).connect().subscribe("from/" + i, got.get(i));
            sites.get(i).bridgeTo(sites.get(1 - i), BridgeCases.ALL);
        }

        List<Future<?>> floods = IntStream.range(0, sites.size())
                .<Future<?>>mapToObj(i -> rig.run(() -> IntStream.range(0, each)
                        .forEach(n -> sites.get(i).bus().publish("from/" + i, Payloads.sized(n, 4 << 10)))))
                .toList();

        floods.forEach(Await::result);
        for (Recorder recorder : got) {
            Expect.inOrder(recorder.awaitEvents(each), each);
            assertThat(recorder.gaps()).isEmpty();
        }
    }
}
