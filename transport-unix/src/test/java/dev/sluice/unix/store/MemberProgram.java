package dev.sluice.unix.store;

import dev.sluice.Bus;
import dev.sluice.contract.GroupFixtures;
import dev.sluice.contract.Payloads;
import java.util.concurrent.CountDownLatch;

/** A member that prints each event's number and attempt, and hangs in the one with the number that it is given. */
final class MemberProgram {
    private MemberProgram() {}

    public static void main(String[] args) throws InterruptedException {
        long hangsIn = Long.parseLong(args[1]);
        var never = new CountDownLatch(1);
        Bus.connect(args[0] + "?lazy=true")
                .joinAsync(GroupFixtures.WORKERS.withMaxInFlight(8), GroupFixtures.JOBS, event -> {
                    System.out.println(Payloads.numberOf(event) + " " + event.attempt());
                    if (Payloads.numberOf(event) == hangsIn) {
                        never.await();
                    }
                })
                .join();
        never.await();
    }
}
