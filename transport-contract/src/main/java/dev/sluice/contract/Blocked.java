package dev.sluice.contract;

import dev.sluice.SluiceException.Reason;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** A call that is waiting on a thread of its own. */
record Blocked(Thread thread, Future<Boolean> outcome) {
    /** Starts the call, and returns when its thread waits or is done. */
    static Blocked in(Rig rig, Runnable call) {
        var started = new CompletableFuture<Thread>();
        Future<Boolean> outcome = rig.run(() -> {
            started.complete(Thread.currentThread());
            call.run();
        });
        Thread thread = Await.result(started);
        Set<Thread.State> settled = Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING, Thread.State.TERMINATED);
        Await.until("the call blocks", () -> settled.contains(thread.getState()));
        return new Blocked(thread, outcome);
    }

    void expectFailure(Reason reason) {
        Expect.failure(reason, () -> Await.result(outcome));
    }
}
