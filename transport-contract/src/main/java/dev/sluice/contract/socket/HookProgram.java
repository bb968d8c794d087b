package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.contract.Payloads;

/**
 * Runs a hub and two clients, one of them of a hub that is not there. Its shutdown hook publishes on both and closes all
 * three. Takes the hub's address, the clients' addresses and the number of events.
 */
final class HookProgram {
    static final String CLOSED = "closed";

    private HookProgram() {}

    public static void main(String[] args) {
        Hub hub = Hub.bind(args[0]);
        Bus bus = Bus.connect(args[1]);
        Bus stranded =
                Bus.connect(args[2], Options.defaults().with("lazy", "true").with("closeTimeout", "50ms"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            for (int number = 0; number < Integer.parseInt(args[3]); number++) {
                bus.publish("last", Payloads.numbered(number));
                stranded.publish("last", Payloads.numbered(number));
            }
            bus.close();
            hub.close();
            System.out.println(CLOSED);
            try {
                stranded.close();
            } catch (SluiceException unconfirmed) {
                Parent.report(unconfirmed);
            }
        }));
        System.out.println(HubProgram.BOUND);
        Parent.outlive();
    }
}
