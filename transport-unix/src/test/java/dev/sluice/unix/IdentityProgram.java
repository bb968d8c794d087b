package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.contract.Await;

/** Binds each address in turn, and prints who sent the first event there. */
final class IdentityProgram {
    private IdentityProgram() {}

    public static void main(String[] addresses) {
        for (String address : addresses) {
            try (Hub hub = Hub.bind(address);
                    Bus bus = Bus.connect(address)) {
                Inbox inbox = bus.inbox("*");
                System.out.println("ready");
                Event event = Await.event(inbox);
                System.out.println(event.sender().proof() + ":" + event.sender().identity());
            }
        }
    }
}
