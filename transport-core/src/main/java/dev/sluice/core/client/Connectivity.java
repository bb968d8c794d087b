package dev.sluice.core.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener.State;
import dev.sluice.core.client.Redial.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Adds a client's connections up to one state, for its listener, its log and the call that connects it. Thread-safe. */
public final class Connectivity {
    private final Client client;
    private final String address;
    private final List<Redial> sides;
    private final Set<Reason> tolerated;
    private final CompletableFuture<Void> firstAttempt = new CompletableFuture<>();
    private boolean everConnected;
    private @Nullable Reason toldWhileWaiting;

    /**
     * Follows these connections, each of which must report its changes to {@link #onChange}.
     *
     * @param tolerated a side that was never up for one of these reasons is not missed until it is used
     */
    public Connectivity(Client client, String address, List<Redial> sides, Set<Reason> tolerated) {
        this.client = client;
        this.address = address;
        this.sides = sides;
        this.tolerated = tolerated;
    }

    /** Starts connecting, for good. The future has the outcome of the first attempt. */
    public CompletableFuture<Void> start() {
        sides.forEach(Redial::start);
        return firstAttempt;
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
            if (client.announcer().announce(State.CONNECTED, null) && (everConnected || toldWhileWaiting != null)) {
                client.notices().info("Connected to " + address + (everConnected ? " again" : ""));
            }
            everConnected = true;
            firstAttempt.complete(null);
        } else if (failure != null) {
            if (client.announcer().announce(State.DISCONNECTED, failure)) {
                client.notices()
                        .warn("Lost the connection to " + address + ", and trying to restore it: "
                                + failure.getMessage());
            }
            if (now.stream().allMatch(Connectivity::hasAnswer)) {
                firstAttempt.completeExceptionally(failure);
            }
            if (!everConnected
                    && client.config().lazy()
                    && now.stream().allMatch(side -> side.up() || side.failure() != null)) {
                tellWhyWaiting(failure);
            }
        }
    }

    /** Nobody gets a lazy client's first failure, so a mistyped address would otherwise be silent for ever. */
    private void tellWhyWaiting(SluiceException failure) {
        if (failure.reason() != toldWhileWaiting) {
            toldWhileWaiting = failure.reason();
            client.notices().warn("Not yet connected to " + address + ", and trying on: " + failure.getMessage());
        }
    }

    private List<Standing> standings() {
        return sides.stream().map(Redial::standing).toList();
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

    private static boolean hasAnswer(Standing side) {
        SluiceException failure = side.failure();
        return side.up() || (failure != null && failure.reason() != Reason.TIMEOUT);
    }
}
