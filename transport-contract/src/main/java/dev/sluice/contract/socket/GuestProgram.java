package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Recorder;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Uses and closes hubs and clients in an otherwise empty JVM, and prints each trace that they should not leave. */
final class GuestProgram {
    private static final int ROUNDS = 3;

    private final Set<Thread> ownThreads = Thread.getAllStackTraces().keySet();

    private GuestProgram() {}

    public static void main(String[] args) {
        var guest = new GuestProgram();
        var properties = new HashMap<>(System.getProperties());
        // The first round opens what the JVM keeps for good, such as jars.
        guest.visit(args[0], args[1]);
        int descriptors = descriptors();
        for (int round = 0; round < ROUNDS; round++) {
            guest.visit(args[0], args[1]);
        }
        if (descriptors() > descriptors) {
            System.out.println("descriptors grew from " + descriptors + " to " + descriptors());
        }
        System.getProperties().forEach((name, value) -> {
            if (!value.equals(properties.get(name)) && !name.equals("user.timezone")) {
                System.out.println("set the property " + name);
            }
        });
    }

    private void visit(String hubAddress, String clientAddress) {
        try (Hub hub = Hub.bind(hubAddress);
                Bus publisher = Bus.connect(clientAddress);
                Bus subscriber = Bus.connect(clientAddress)) {
            var received = new Recorder();
            subscriber.subscribe("*", received);
            subscriber.inbox("*");
            publisher.publishWithReceipt("a", Payloads.sized(0, 100_000)).join();
            received.awaitEvents(1);
            complain("is no daemon", thread -> !thread.isDaemon());
        }
        complain("is left", Thread::isAlive);
    }

    private void complain(String fault, Predicate<Thread> guilty) {
        List<Thread> threads = new ArrayList<>(Thread.getAllStackTraces().keySet());
        threads.removeAll(ownThreads);
        threads.stream().filter(guilty).forEach(thread -> System.out.println(thread.getName() + " " + fault));
    }

    private static int descriptors() {
        return Objects.requireNonNull(new File("/dev/fd").list()).length;
    }
}
