package dev.sluice.bench.measure;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Gap;
import dev.sluice.Handler;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Parent;
import dev.sluice.bench.process.Resources;
import dev.sluice.bench.process.Usage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Clients with one subscription each, which account for every matching event as received or reported lost. */
final class Audience {
    private static final String END = "end";
    private static final String SETTLE = "settle ";
    private static final Duration CATCH_UP = Duration.ofMinutes(2);

    private final List<Account> accounts = new ArrayList<>();

    /** Each handler is stuck in its first event until the gate opens. */
    Audience(Resources owner, String address, int clients, String pattern, CountDownLatch gate) {
        for (int i = 0; i < clients; i++) {
            var account = new Account(gate);
            owner.add(Bus.connect(address)).subscribe(SubscribeOptions.of(pattern, END), account);
            accounts.add(account);
        }
    }

    Audience(Resources owner, String address, int clients, String pattern) {
        this(owner, address, clients, pattern, new CountDownLatch(0));
    }

    /** Starts an audience in its own process, which also answers questions about its {@link Usage}. */
    static Child inOwnJvm(Resources owner, String address, int clients, String pattern)
            throws IOException, InterruptedException {
        Child child = Jvm.forHub()
                .start(owner, "audience", Audience.class, List.of(address, Integer.toString(clients), pattern));
        child.answer(Child.PATIENCE);
        return child;
    }

    /** Tells every audience that no more events will come. */
    static void end(Bus bus) {
        bus.publish(END, Map.of());
        bus.flush(CATCH_UP);
    }

    /** Does what {@link #settle(long)} does, for an audience in its own process. */
    static long settle(Child audience, long matched) throws IOException, InterruptedException {
        return Long.parseLong(audience.ask(SETTLE + matched, CATCH_UP));
    }

    /**
     * Waits for the end, and returns the losses reported to all the clients together.
     *
     * @throws IllegalStateException unless each one's received and lost events add up to those that matched
     */
    long settle(long matched) throws Exception {
        long lost = 0;
        for (Account account : accounts) {
            account.ended.get(CATCH_UP.toSeconds(), TimeUnit.SECONDS);
            if (account.received + account.lost != matched) {
                throw new IllegalStateException("of " + matched + " events a subscriber received " + account.received
                        + " and was told of " + account.lost + " lost");
            }
            lost += account.lost;
        }
        return lost;
    }

    /** Takes the address, the number of clients and the pattern. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            var audience = new Audience(new Resources(), arguments[0], Integer.parseInt(arguments[1]), arguments[2]);
            Parent.answer("subscribed");
            while (true) {
                String question = Parent.question();
                if (question.startsWith(SETTLE)) {
                    Parent.answer(Long.toString(audience.settle(Long.parseLong(question.substring(SETTLE.length())))));
                } else {
                    Usage.answer(question);
                }
            }
        });
    }

    /** The handler's thread owns the counts until {@code ended} completes. */
    private static final class Account implements Handler {
        private final CountDownLatch gate;
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private long received;
        private long lost;

        Account(CountDownLatch gate) {
            this.gate = gate;
        }

        @Override
        public void onEvent(Event event) throws InterruptedException {
            gate.await();
            if (event.tag().equals(END)) {
                ended.complete(true);
            } else {
                received++;
            }
        }

        @Override
        public void onGap(Gap gap) {
            if (gap.lost().isEmpty()) {
                ended.completeExceptionally(new IllegalStateException("a gap has no count: " + gap));
            }
            lost += gap.lost().orElse(0);
        }

        @Override
        public void onFailure(SluiceException cause) {
            ended.completeExceptionally(cause);
        }
    }
}
