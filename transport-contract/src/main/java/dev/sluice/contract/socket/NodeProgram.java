package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import java.time.Duration;

/** Runs a hub and a client of it, and does on its main thread what the test says. Takes the address of each. */
final class NodeProgram {
    static final int EVENT_SIZE = 350_000;

    private NodeProgram() {}

    public static void main(String[] args) {
        try (Hub hub = Hub.bind(args[0]);
                Bus bus = Bus.connect(args[1])) {
            Inbox inbox = bus.inbox("in");
            System.out.println(HubProgram.BOUND);
            Parent.obey(command -> System.out.println(run(command, bus, inbox)));
        }
    }

    private static String run(String command, Bus bus, Inbox inbox) {
        return switch (command) {
            case "publish" -> {
                bus.publish("out", Payloads.sized(0, EVENT_SIZE));
                yield "queued";
            }
            case "take" -> Await.event(inbox).tag();
            case "peek" -> inbox.poll(Duration.ofMillis(50)) == null ? "nothing" : "something";
            default -> throw new IllegalArgumentException(command);
        };
    }
}
