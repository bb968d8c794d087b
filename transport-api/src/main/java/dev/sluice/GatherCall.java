package dev.sluice;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.SluiceException.Reason;
import dev.sluice.syntax.Glob;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** The steps of one gather, under its one deadline. Owned by the calling thread. */
final class GatherCall {
    private static final long MAX_PROBE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Bus bus;
    private final ReplyPattern pattern;
    private final GatherTally tally;
    private final long timeoutNanos;
    private final long startNanos;

    GatherCall(Bus bus, ReplyPattern pattern, GatherTally tally, Duration timeout, long startNanos) {
        this.startNanos = startNanos;
        this.bus = bus;
        this.pattern = pattern;
        this.tally = tally;
        this.timeoutNanos = NANOSECONDS.convert(timeout);
    }

    Gather.Result run(String tag, Payload job) {
        CompletableFuture<Inbox> opening = bus.inboxAsync(SubscribeOptions.of(pattern.glob()));
        try {
            Inbox inbox = await(opening, "the hub did not confirm the subscription", "the job was not published");
            CompletableFuture<Void> receipt = publish(tag, job);
            // Closing the inbox wakes the poll, so that a refusal does not wait for the deadline.
            receipt.exceptionally(failure -> {
                if (!isInDoubt(failure)) {
                    inbox.close();
                }
                return null;
            });
            try {
                collect(inbox);
            } catch (SluiceException e) {
                if (e.reason() == Reason.CLOSED && receipt.isDone()) {
                    confirm(receipt);
                }
                throw e;
            }
            confirm(receipt);
            return tally.result();
        } finally {
            withdraw(opening);
        }
    }

    /** The job goes out on the caller's thread, since a bus lets only a handler's own thread pass a pause. */
    private CompletableFuture<Void> publish(String tag, Payload job) {
        if (!bus.supports(Capability.RECEIPT_TIMEOUT)) {
            return publishOnAnotherThread(tag, job);
        }
        try {
            return bus.publishWithReceipt(tag, job, Duration.ofNanos(remainingNanos()));
        } catch (SluiceException e) {
            throw (e.reason() == Reason.QUEUE_FULL && remainingNanos() == 0)
                    ? timedOut("the publisher's queue had no room for the job", "it was not published")
                    : e;
        }
    }

    /** Publishing waits for room for as long as {@code publishTimeout}, so it runs where the deadline can interrupt it. */
    private CompletableFuture<Void> publishOnAnotherThread(String tag, Payload job) {
        var queuing = new FutureTask<>(() -> bus.publishWithReceipt(tag, job));
        var thread = new Thread(queuing, "sluice-gather");
        thread.setDaemon(true);
        thread.start();
        try {
            return await(queuing, "the publisher's queue had no room for the job", "it may not have been published");
        } finally {
            queuing.cancel(true);
        }
    }

    private void collect(Inbox inbox) {
        if (readUntil(inbox, Math.min(remainingNanos() / 2, MAX_PROBE_NANOS))) {
            return;
        }
        // A cut connection looks like silent agents.
        // Any answer to a new subscription, even a refusal, tells them apart.
        CompletableFuture<Inbox> probe = bus.inboxAsync(
                SubscribeOptions.of(Glob.quote(pattern.tagOf("-"))).withHold(Duration.ZERO));
        try {
            boolean inTime = remainingNanos() > 0;
            if (readUntil(inbox, 0)) {
                return;
            }
            if (inbox.poll(Duration.ZERO) != null) {
                tally.add(new Gap(Gap.Cause.OVERRUN, OptionalLong.empty()));
            } else if (!probe.isDone()) {
                tally.add(new Gap(inTime ? Gap.Cause.DISCONNECTED : Gap.Cause.OVERRUN, OptionalLong.empty()));
            }
        } finally {
            withdraw(probe);
        }
    }

    /** Reads until only that much time is left, and says whether all have answered. */
    private boolean readUntil(Inbox inbox, long nanosLeft) {
        for (long wait; !tally.isComplete() && (wait = remainingNanos() - nanosLeft) > 0; ) {
            Delivery delivery = inbox.poll(Duration.ofNanos(wait));
            if (delivery != null) {
                tally.add(delivery);
            }
        }
        return tally.isComplete();
    }

    /** Throws unless the job is known to have gone out. Where the hub leaves that in doubt, a reply settles it. */
    private void confirm(CompletableFuture<Void> receipt) {
        try {
            await(receipt, "the hub did not confirm the job", "it may still be delivered");
        } catch (SluiceException e) {
            if (!isInDoubt(e) || tally.nobodyAnswered()) {
                throw e;
            }
        }
    }

    private <T> T await(Future<T> step, String problem, String consequence) {
        try {
            return step.get(remainingNanos(), NANOSECONDS);
        } catch (TimeoutException e) {
            throw timedOut(problem, consequence);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(Reason.INTERRUPTED, "the gather was interrupted", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SluiceException cause) {
                throw new SluiceException(cause.reason(), String.valueOf(cause.getMessage()), cause);
            }
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw new SluiceException(Reason.FAILED, "the gather failed: " + e.getCause(), e.getCause());
        }
    }

    private SluiceException timedOut(String problem, String consequence) {
        return new SluiceException(
                Reason.TIMEOUT,
                problem + " within the gather's timeout of " + NANOSECONDS.toMillis(timeoutNanos) + "ms, and "
                        + consequence + "; check the hub, or allow more time");
    }

    private long remainingNanos() {
        return Math.max(0, timeoutNanos - (System.nanoTime() - startNanos));
    }

    private static boolean isInDoubt(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof SluiceException e
                && (e.reason() == Reason.OUTCOME_UNKNOWN || e.reason() == Reason.TIMEOUT);
    }

    static void withdraw(CompletableFuture<? extends Subscription> opening) {
        if (!opening.cancel(false) && !opening.isCompletedExceptionally()) {
            opening.join().close();
        }
    }
}
