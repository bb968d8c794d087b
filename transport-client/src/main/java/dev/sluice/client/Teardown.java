package dev.sluice.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.runtime.Closer;
import dev.sluice.runtime.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The steps by which a bus goes down. They run on whichever thread closes it, and all count from the start of the close. */
record Teardown(ClientBus bus) implements Closer.Steps {
    @Override
    public void halt(SluiceException reason) {
        bus.outbox.close(reason, true);
        bus.subscriptions.failAll(reason);
        bus.registrations.close(reason);
        bus.requester.close(reason, true);
    }

    @Override
    public @Nullable SluiceException shutDown(SluiceException reason, Deadline deadline) {
        bus.bridges.forEach(bridge -> bridge.end(reason));
        boolean failed = reason.reason() == Reason.FAILED;
        Deadline forSession = deadline.atLeast(Closer.TEARDOWN);
        Deadline forUsers = deadline.atLeast(Closer.LEAST_FOR_USERS);
        long keptNanos = Closer.keptNanos(deadline);
        Deadline work = deadline.earlier(keptNanos);
        if (failed) {
            halt(reason);
        } else if (!letHandlersFinish(reason, work)) {
            // They have used up the time, but what they published last still needs its answer.
            work = deadline.earlier(keptNanos / 2);
        }
        Outbox.Flush flush = bus.publisher.drain(work);
        boolean interrupted = Thread.interrupted();
        String waited = Deadline.spell(deadline.timeout()) + " (closeTimeout)";
        String why = failed
                ? String.valueOf(reason.getMessage())
                : interrupted
                        ? "the close was interrupted"
                        : "the bus closed, having waited up to " + waited + "; " + bus.session.diagnosis();
        if (interrupted) {
            forUsers = forUsers.atMost(Closer.LEAST_FOR_USERS);
        }

        bus.connection.onStopping();
        Duration goodbye = Duration.ofNanos(Math.min(deadline.leftNanos() / 2, keptNanos));
        boolean stopped = forSession.tryAwait(bus.session.stop(goodbye));
        SluiceException problem = bus.outbox.abandon(flush, stopped, why);
        bus.pressure.close();
        // The listener needs the last of the time, to hear of the close.
        if (!failed && !forUsers.earlier(Closer.keptNanos(forUsers) / 4).tryAwait(bus.handlers.whenQuiet())) {
            problem = stillRunning(interrupted ? "an interrupted close" : waited, problem);
        }
        bus.connection.onClosed(failed ? reason : null);
        bus.session.release(Duration.ofNanos(forSession.leftNanos()));
        if (failed) {
            bus.workers.retire();
        } else {
            bus.workers.close(forUsers);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return problem;
    }

    /** Says whether they did. Until the deadline they may still publish. */
    private boolean letHandlersFinish(SluiceException reason, Deadline deadline) {
        bus.outbox.close(reason, false);
        bus.subscriptions.dropAll(reason);
        bus.registrations.close(reason);
        bus.requester.close(reason, false);
        boolean quiet = deadline.tryAwait(bus.handlers.whenQuiet());
        bus.outbox.close(reason, true);
        bus.requester.close(reason, true);
        deadline.tryAwait(bus.session.flushReplies());
        if (!quiet) {
            bus.log.warn("Closing interrupts the handlers of " + String.join(", ", bus.handlers.names()));
            bus.handlers.interrupt();
        }
        return quiet;
    }

    private SluiceException stillRunning(String waited, @Nullable SluiceException problem) {
        return new SluiceException(
                problem == null ? Reason.TIMEOUT : problem.reason(),
                (problem == null ? "" : problem.getMessage() + "; and ") + "the handlers of "
                        + String.join(", ", bus.handlers.names())
                        + " are still running after " + waited + " and an interrupt; make them end when interrupted");
    }
}
