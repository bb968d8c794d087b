package dev.sluice.core.client;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.StateListener;
import dev.sluice.runtime.Closer;
import dev.sluice.runtime.Deadline;
import dev.sluice.runtime.Workers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The steps by which a bus goes down. They run on whichever thread closes it. */
record Teardown(Client client, Session session, Subscriptions subscriptions, Workers workers, Threads threads)
        implements Closer.Steps {
    private static final Duration LEAST_FOR_HANDLERS = Duration.ofMillis(250);

    @Override
    public void halt(SluiceException reason) {
        client.outbox().close(reason, true);
        subscriptions.failAll(reason);
    }

    @Override
    public @Nullable SluiceException shutDown(SluiceException reason, Deadline deadline) {
        boolean failed = reason.reason() == Reason.FAILED;
        Deadline work = Closer.beforeTeardown(deadline);
        long keptNanos = deadline.endNanos() - work.endNanos();
        if (failed) {
            halt(reason);
        } else if (!letHandlersFinish(reason, work)) {
            // They have used up the time, but what they published last still needs its answer.
            work = new Deadline(work.timeout(), work.endNanos() + keptNanos / 2);
        }
        long mark = client.outbox().drain(work, session);
        boolean interrupted = Thread.interrupted();
        String why = failed
                ? String.valueOf(reason.getMessage())
                : interrupted
                        ? "the close was interrupted"
                        : "the bus closed, having waited up to " + Deadline.spell(deadline.timeout())
                                + " (closeTimeout); " + session.diagnosis();

        long goodbyeNanos = Math.min(deadline.leftNanos(), keptNanos);
        deadline.atLeast(Closer.TEARDOWN).tryAwait(session.stop(goodbyeNanos));
        SluiceException problem = client.outbox().abandon(mark, why);
        Deadline last = (interrupted ? Deadline.after(Duration.ZERO) : deadline).atLeast(LEAST_FOR_HANDLERS);
        if (!failed && !last.tryAwait(subscriptions.consumers.whenQuiet())) {
            problem = stillRunning(
                    interrupted ? "an interrupted close" : Deadline.spell(deadline.timeout()) + " (closeTimeout)",
                    problem);
        }
        client.announcer().announce(StateListener.State.CLOSED, failed ? reason : null);
        threads.release().accept(deadline.atLeast(Closer.TEARDOWN));
        if (failed) {
            workers.retire();
        } else {
            workers.close(last.atLeast(LEAST_FOR_HANDLERS));
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return problem;
    }

    /** Says whether they did. Until the deadline they may still publish. */
    private boolean letHandlersFinish(SluiceException reason, Deadline deadline) {
        Consumers consumers = subscriptions.consumers;
        client.outbox().close(reason, false);
        subscriptions.dropAll(reason);
        boolean quiet = deadline.tryAwait(consumers.whenQuiet());
        client.outbox().close(reason, true);
        if (!quiet) {
            client.notices().warn("Closing interrupts the handlers of " + String.join(", ", consumers.names()));
            consumers.interrupt();
        }
        return quiet;
    }

    private SluiceException stillRunning(String waited, @Nullable SluiceException problem) {
        return new SluiceException(
                problem == null ? Reason.TIMEOUT : problem.reason(),
                (problem == null ? "" : problem.getMessage() + "; and ") + "the handlers of "
                        + String.join(", ", subscriptions.consumers.names())
                        + " are still running after " + waited + " and an interrupt; make them end when interrupted");
    }
}
