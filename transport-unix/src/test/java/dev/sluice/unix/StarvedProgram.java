package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Handler;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.StateListener;
import dev.sluice.contract.socket.Parent;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/** Uses up every thread that its process may have, beside a "hub" or a "bus" on an address, and prints how that fares. */
final class StarvedProgram {
    static final String STARVED = "starved";

    private static final long STACK_BYTES = 256 << 20;

    private StarvedProgram() {}

    public static void main(String[] args) {
        Options options = Options.defaults().withListener((state, cause) -> {
            if (state == StateListener.State.CLOSED) {
                System.out.println("told " + cause.reason());
            }
        });
        if (args[0].equals("hub")) {
            hub(args[1], options);
        } else {
            bus(args[1], options);
        }
    }

    private static void hub(String address, Options options) {
        Hub hub = Hub.bind(address, options);
        starve();
        attempt(() -> Bus.connect(address));
        Parent.obey(command -> attempt(command.equals("status") ? hub::status : hub::close));
    }

    /** Connecting has left idle workers, so it takes many handlers that block to need one more. */
    private static void bus(String address, Options options) {
        Bus bus = Bus.connect(address, options);
        var never = new CountDownLatch(1);
        for (int i = 0; i < 64; i++) {
            bus.subscribe("a", new Handler() {
                @Override
                public void onEvent(Event event) throws InterruptedException {
                    never.await();
                }
            });
        }
        Inbox quiet = bus.inbox("b");
        starve();
        bus.publish("a", Map.of());
        attempt(() -> quiet.poll(Duration.ofHours(1)));
        attempt(() -> bus.publish("a", Map.of()));
        never.countDown();
        try {
            bus.close();
        } catch (SluiceException unconfirmed) {
            if (unconfirmed.reason() != SluiceException.Reason.OUTCOME_UNKNOWN) {
                throw unconfirmed;
            }
        }
    }

    /** Ending the ballast leaves the JVM room for its own needs, but too little for a thread with the default stack. */
    private static void starve() {
        var starved = new Semaphore(0);
        new Thread(null, starved::acquireUninterruptibly, "ballast", STACK_BYTES).start();
        // Large stacks first, so that it is over before the hub's first check of its files can start a worker.
        for (long stack = 32 * STACK_BYTES; stack >= STACK_BYTES; ) {
            var filler = new Thread(null, new Semaphore(0)::acquireUninterruptibly, "filler", stack);
            filler.setDaemon(true);
            try {
                filler.start();
            } catch (OutOfMemoryError noThread) {
                stack /= 2;
            }
        }
        starved.release();
        System.out.println(STARVED);
    }

    private static void attempt(Runnable call) {
        try {
            call.run();
            System.out.println("returned");
        } catch (SluiceException e) {
            Parent.report(e);
        }
    }
}
