package dev.sluice.compatibility.jars;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Three clients at the address given. One floods jobs until a line comes in, one answers each from its handler, and one
 * checks that each answer comes once and in order. It prints {@code answered} after each {@link #ROUND} answers and
 * {@code complete} at the end, and fails on any error or gap.
 */
final class FloodProgram {
    private static final int ROUND = 10_000;
    private static final String LAST = "last";

    private FloodProgram() {}

    public static void main(String[] args) throws IOException {
        Options options = Options.defaults()
                .with("hold", "1h")
                .with("connectTimeout", Await.PATIENCE)
                .with("publishTimeout", Await.PATIENCE);
        var complete = new CompletableFuture<Void>();
        try (Bus publisher = Bus.connect(args[0], options);
                Bus worker = Bus.connect(args[0], options);
                Bus checker = Bus.connect(args[0], options)) {
            checker.subscribe(SubscribeOptions.of("done/*"), new InOrder(complete, event -> {
                if (event.tag().endsWith(LAST)) {
                    complete.complete(null);
                } else if (event.data().getLong("n") % ROUND == ROUND - 1) {
                    System.out.println("answered");
                }
            }));
            worker.subscribe(
                    SubscribeOptions.of("job/*"),
                    new InOrder(
                            complete, event -> worker.publish(event.tag().replace("job/", "done/"), event.payload())));
            long n = 0;
            while (!complete.isDone() && (n % 100 != 0 || System.in.available() == 0)) {
                publisher.publish("job/next", job(n++));
            }
            publisher.publish("job/" + LAST, job(n));
            publisher.flush();
            Await.result(complete);
            worker.flush();
            if (checker.status().traffic().expiredHolds() > 0) {
                throw new AssertionError("a hold ran out");
            }
        }
        System.out.println("complete");
    }

    /** One job in a thousand travels in chunks. */
    private static Payload job(long n) {
        return Payload.of(Map.of("n", n, "data", new byte[n % 1000 == 0 ? 100_000 : 100]));
    }

    private static final class InOrder implements Handler {
        private final CompletableFuture<Void> outcome;
        private final Handler next;
        private long expected;

        InOrder(CompletableFuture<Void> outcome, Handler next) {
            this.outcome = outcome;
            this.next = next;
        }

        @Override
        public void onEvent(Event event) {
            try {
                long n = event.data().getLong("n");
                if (n != expected++) {
                    throw new IllegalStateException(event.tag() + " " + n + " came in place of " + (expected - 1));
                }
                next.onEvent(event);
            } catch (Exception e) {
                outcome.completeExceptionally(e);
            }
        }

        @Override
        public void onGap(Gap gap) {
            outcome.completeExceptionally(new IllegalStateException(gap + " before event " + expected));
        }

        @Override
        public void onFailure(SluiceException cause) {
            outcome.completeExceptionally(cause);
        }
    }
}
