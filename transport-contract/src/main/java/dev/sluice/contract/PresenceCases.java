package dev.sluice.contract;

import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Capability;
import dev.sluice.Gather;
import dev.sluice.Hub;
import dev.sluice.Presence;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Subscription;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Presence is a snapshot and then every change. The clients must have no certificates, so that their names are their own. */
interface PresenceCases {
    @Test
    default void theSnapshotListsEveryoneInTheOrderOfJoining(Rig rig) {
        rig.hub();
        rig.bus("name=web1");
        Bus master = rig.bus("name=master");
        rig.bus("name=web2");

        List<Presence> present = master.present();

        assertThat(master.supports(Capability.PRESENCE)).isTrue();
        assertThat(present).map(Presence::name).containsExactly("web1", "master", "web2");
        assertThat(present).map(Presence::self).containsExactly(false, true, false);
        assertThat(present).map(Presence::id).doesNotHaveDuplicates();
    }

    @Test
    default void aWatchIsToldOfEachJoinAndGoodbyeUntilItIsClosed(Rig rig) {
        rig.hub();
        Bus master = rig.bus("name=master");
        var closed = new PresenceRecorder();
        var open = new PresenceRecorder();
        Subscription watch = master.watchPresence(closed);
        master.watchPresence(open);
        assertThat(List.of(closed.next(), open.next())).containsOnly("snapshot master");

        watch.close();
        rig.bus("name=web1").close();

        assertThat(List.of(open.next(), open.next())).containsExactly("join web1", "GOODBYE web1");
        assertThat(closed.isEmpty()).isTrue();
    }

    @Test
    default void nothingIsMissedBetweenTheSnapshotAndTheChanges(Rig rig) {
        rig.hub();
        Bus master = rig.bus("name=master");
        Future<Boolean> churn = rig.run(() -> {
            for (int i = 0; i < 12; i++) {
                rig.bus("name=stays" + i);
                rig.bus("name=leaves" + i).close();
            }
        });
        Await.until("some have joined", () -> master.present().size() > 3);
        var watch = new PresenceRecorder();
        master.watchPresence(watch);
        Await.result(churn);

        Set<String> known = new HashSet<>(Arrays.asList(watch.next().split(" ")));
        known.removeAll(Set.of("snapshot", "master"));
        while (known.size() != 12 || known.stream().anyMatch(name -> name.startsWith("leaves"))) {
            List<String> change = Arrays.asList(watch.next().split(" "));
            boolean fits = change.get(0).equals("join") ? known.add(change.get(1)) : known.remove(change.get(1));
            assertThat(fits).as("%s after %s", change, known).isTrue();
        }
    }

    @Test
    default void afterAReconnectAWatchGetsANewSnapshot(Rig rig) {
        Hub hub = rig.hub();
        Bus gone = rig.bus("name=gone");
        var watch = new PresenceRecorder();
        rig.bus("name=master").watchPresence(watch);
        assertThat(watch.next()).isEqualTo("snapshot gone master");

        hub.close();
        gone.close();
        rig.hub();

        assertThat(watch.next()).isEqualTo("snapshot master");
    }

    @Test
    default void aSubscriptionToEverythingHearsNothingOfPresence(Rig rig) {
        rig.hub();
        Bus master = rig.bus();
        master.watchPresence(new PresenceRecorder());
        var everything = master.inbox("*");

        rig.bus().publish("first", numbered(0));

        assertThat(Await.event(everything).tag()).isEqualTo("first");
    }

    @Test
    default void aGatherWaitsForThoseWhoArePresentAndMatch(Rig rig) {
        rig.hub();
        for (String name : List.of("web1", "web2")) {
            Bus agent = rig.bus("name=" + name);
            agent.subscribe("run", job -> agent.publish("ret/" + name, job.payload()));
        }
        Bus master = rig.bus("name=master");

        Gather.Result all = Gather.present("ret/{name}", "*").run(master, "run", numbered(0), PATIENCE);
        rig.bus("name=monitor");
        Gather.Result some = Gather.present("ret/{name}", "web*").run(master, "run", numbered(1), PATIENCE);

        assertThat(List.of(all, some)).allSatisfy(result -> {
            assertThat(result.complete()).isTrue();
            assertThat(result.replies()).containsOnlyKeys("web1", "web2");
        });
        Expect.failure(
                Reason.NO_SERVER, () -> Gather.present("ret/{name}", "db*").run(master, "run", numbered(2), PATIENCE));
    }
}
