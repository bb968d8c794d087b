package dev.sluice.contract.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;

/**
 * A well-behaved client that listens to everything, and must notice nothing of what others do. It asks for the status
 * itself, since {@code Hub.status} waits only for the hub's {@code connectTimeout}, which a case may make short.
 */
final class Bystander {
    private static final String NAME = "bystander";

    private final Bus bus;
    private final Inbox inbox;

    Bystander(Rig rig) {
        // Lazy, so that it also gets in where the hub has little patience with handshakes.
        this.bus = rig.bus("lazy=true", "name=" + NAME);
        this.inbox = Await.result(bus.inboxAsync(SubscribeOptions.of("*")));
        assertUndisturbed();
    }

    /** Checks that it was never cut off, that nothing else has reached it, and that it is still served. */
    void assertUndisturbed() {
        bus.publish(NAME, Payloads.numbered(0));
        assertThat(Await.event(inbox).tag()).isEqualTo(NAME);
        assertThat(bus.status().disconnects())
                .noneMatch(closed -> closed.client().contains(NAME));
    }

    /** Checks as well that the hub's status gives these words as the reason for some other's disconnect. */
    void assertUndisturbedBy(String reason) {
        Await.until("the status shows the disconnect: " + reason, () -> bus.status().disconnects().stream()
                .anyMatch(closed -> closed.reason().contains(reason)));
        assertUndisturbed();
    }
}
