package dev.sluice.core.hub.shared;

import dev.sluice.core.hub.store.Store;
import dev.sluice.core.io.Budget;
import dev.sluice.core.wire.Features;
import dev.sluice.core.wire.Greetings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all the parts of one run of a hub share.
 *
 * @param epoch names this run; never zero
 * @param id names the hub, in all its runs if it has a store
 * @param io the name of its I/O backend
 * @param addresses where it listens, to which its owner adds
 * @param budget what its links count their kept bytes against
 */
public record HubContext(
        HubConfig config,
        long epoch,
        long id,
        String io,
        List<String> addresses,
        Rules rules,
        ConnectionRegistry connections,
        Budget budget,
        @Nullable Store store) {

    /** The answer to a hello. A publisher's session is named by the run in which it began, and is zero on a pub connection. */
    public Greetings.Welcome welcome(long sessionEpoch, long session) {
        return new Greetings.Welcome(
                sessionEpoch,
                session,
                config.maxEventSize(),
                config.logSize(),
                config.maxSubscriptions(),
                config.peerTimeout(),
                Features.ALL,
                id);
    }
}
