package dev.sluice.unix.store;

import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.contract.socket.Parent;

/** Runs a hub at the address given, or reports why it cannot. */
final class HubProgram {
    static final String BOUND = "bound";

    private HubProgram() {}

    public static void main(String[] args) {
        try (Hub hub = Hub.bind(args[0])) {
            System.out.println(BOUND);
            Parent.obey(line -> {});
        } catch (SluiceException refusal) {
            Parent.report(refusal);
        }
    }
}
