package dev.sluice;

import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Glob;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Finds the agents for a gather among the clients that are present. */
final class PresentAgents {
    private PresentAgents() {}

    /** Their names, of which there is at least one. */
    static Set<String> find(Bus bus, Glob names, Duration timeout) {
        List<Presence> clients = snapshot(bus, timeout);
        var agents = new LinkedHashSet<String>();
        clients.stream().map(Presence::name).filter(names::matches).forEach(agents::add);
        // The caller's other buses bear its name too.
        clients.stream().filter(Presence::self).map(Presence::name).forEach(agents::remove);
        if (agents.isEmpty()) {
            throw new SluiceException(
                    Reason.NO_SERVER,
                    "no other client whose name matches " + Text.quote(names.toString())
                            + " is present, so the job was not published; start an agent, or check the pattern");
        }
        return agents;
    }

    private static List<Presence> snapshot(Bus bus, Duration timeout) {
        var snapshot = new CompletableFuture<List<Presence>>();
        CompletableFuture<Subscription> watch = bus.watchPresenceAsync(snapshot::complete);
        try {
            // The wait is on a stage of the bus's own future, so that the bus can refuse it to a direct handler.
            return watch.thenCompose(live -> snapshot).get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new SluiceException(
                    Reason.TIMEOUT,
                    "the hub did not say who is present within the gather's timeout of " + timeout.toMillis()
                            + "ms, and the job was not published; check the hub, or allow more time");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(Reason.INTERRUPTED, "the gather was interrupted", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SluiceException cause
                    ? new SluiceException(cause.reason(), String.valueOf(cause.getMessage()), cause)
                    : new SluiceException(Reason.FAILED, "the gather failed: " + e.getCause(), e.getCause());
        } finally {
            GatherCall.withdraw(watch);
        }
    }
}
