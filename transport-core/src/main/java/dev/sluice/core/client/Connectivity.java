package dev.sluice.core.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.client.Client;
import dev.sluice.core.client.Reconnector.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds a client's connections up to one state, and reports that to its bus. Thread-safe. */
public final class Connectivity {
    private final Client client;
    private final List<Reconnector> sides;
    private final Set<Reason> tolerated;
    private boolean everConnected;

    /**
     * Follows these connections, each of which must report its changes to {@link #onChange}.
     *
     * @param tolerated a side that was never up for one of these reasons is not missed until it is used
     */
    public Connectivity(Client client, List<Reconnector> sides, Set<Reason> tolerated) {
        this.client = client;
        this.sides = sides;
        this.tolerated = tolerated;
    }

    /** Starts connecting, for good. */
    public void start() {
        sides.forEach(Reconnector::start);
    }

    /** Whether every side is up. */
    public boolean isUp() {
        return standings().stream().allMatch(Standing::up);
    }

    /** Why a side is down, if one is. */
    public @Nullable SluiceException failure() {
        return failureOf(standings());
    }

    /** Is told that a side has come up, or has failed. */
    public synchronized void onChange() {
        // The other side's loop may change it meanwhile, and will call again when it has.
        List<Standing> now = standings();
        SluiceException failure = failureOf(now);
        if (now.stream().anyMatch(Standing::up) && now.stream().allMatch(this::isUpOrTolerated)) {
            everConnected = true;
            client.onConnected();
        } else if (failure != null && (everConnected || now.stream().allMatch(this::hasAnswer))) {
            client.onDisconnected(failure);
        }
    }

    private List<Standing> standings() {
        return sides.stream().map(Reconnector::standing).toList();
    }

    /** Any other reason says more than that nobody is there. */
    private static @Nullable SluiceException failureOf(List<Standing> sides) {
        return sides.stream()
                .map(Standing::failure)
                .filter(Objects::nonNull)
                .min(Comparator.comparing(failure -> failure.reason() == Reason.UNREACHABLE))
                .orElse(null);
    }

    private boolean isUpOrTolerated(Standing side) {
        SluiceException failure = side.failure();
        return side.up() || (!side.everUp() && failure != null && tolerated.contains(failure.reason()));
    }

    /** A connect call that is waiting goes on waiting for a side that has only timed out, or is moving to another hub. */
    private boolean hasAnswer(Standing side) {
        SluiceException failure = side.failure();
        if (failure == null) {
            return side.up();
        }
        return client.settings().lazy() || (failure.reason() != Reason.TIMEOUT && !side.moving());
    }
}
