package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Status;
import dev.sluice.contract.Await;
import dev.sluice.contract.GroupFixtures;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The subjects that the manual lists are enough for a user that is allowed nothing else. */
class PermissionsTest extends WithServer {
    private static final String CONNECT = "$JS.API.STREAM.INFO.fleet $JS.API.STREAM.CREATE.fleet";
    private static final String SUBSCRIBE = "$JS.API.CONSUMER.CREATE.fleet.*.fleet.job.>"
            + " $JS.API.CONSUMER.MSG.NEXT.fleet.* $JS.API.CONSUMER.DELETE.fleet.*";
    private static final String RECORDS =
            "$JS.API.STREAM.INFO._SLUICE_fleet $JS.API.STREAM.MSG.GET._SLUICE_fleet $JS.API.STREAM.CREATE._SLUICE_fleet";
    private static final String BRIDGE = "fleet.job.* fleet.%gap _SLUICE.fleet.state.bridge.web01 " + RECORDS;
    private static final String GROUP = "_SLUICE.fleet.state.group.workers $JS.API.CONSUMER.INFO.fleet.* $JS.ACK.>"
            + " fleet.$sluice.dead.workers.> " + RECORDS + " " + SUBSCRIBE;
    private static final String STATUS = "$JS.API.CONSUMER.LIST.fleet $JS.API.CONSUMER.CREATE.fleet.*"
            + " $JS.API.CONSUMER.DELETE.fleet.* $JS.API.STREAM.MSG.GET.fleet";

    @Test
    void aBridgeASubscriberAGroupAndTheStatusNeedNoMore() throws IOException {
        server.start("max_payload: 64KB\nauthorization { users: ["
                + String.join(
                        ", ",
                        user("agent", BRIDGE),
                        user("reader", SUBSCRIBE),
                        user("worker", GROUP),
                        user("operator", STATUS))
                + "] }");
        String local = "unix:" + rig.directory().resolve("bus");
        rig.closeLater(Hub.bind(local));
        Bus agent = rig.closeLater(Bus.connect(local));
        Inbox inbox = as("reader").inbox("job/*");
        as("worker").join(GroupFixtures.WORKERS, GroupFixtures.JOBS, event -> {
            throw new IllegalStateException("always");
        });

        agent.bridgeTo(as("agent"), BridgeOptions.of("web01", "job/*"));
        publish(agent, "job/1", 0, 1, 100_000);
        publish(agent, "job/1", 1, 2, 40);

        // This reader may not look a bridge's gaps up.
        assertThat(nextNumber(inbox)).isEqualTo(1);
        Bus operator = as("operator");
        Await.until("the group has made a dead letter", () -> {
            Status.Group group = GroupFixtures.workers(operator);
            return group.deadLetters() == 1 && group.backlog() == 0;
        });
    }

    private Bus as(String user) throws IOException {
        return rig.bus("stream=fleet", "user=" + user, "passwordFile=" + file("password"), "inbox=_" + user);
    }

    private static String user(String name, String subjects) {
        String allowed = "\"" + (CONNECT + " " + subjects).replace(" ", "\", \"") + "\"";
        return "{user: " + name + ", password: password, permissions: {publish: [" + allowed + "], subscribe: \"_"
                + name + ".>\"}}";
    }
}
