package dev.sluice.contract.socket;

import dev.sluice.Hub;
import dev.sluice.Options;

/** Runs a hub at the address given. */
final class HubProgram {
    /** The line that it prints when it listens. */
    static final String BOUND = "bound";

    private HubProgram() {}

    /** Takes the address. */
    public static void main(String[] args) {
        try (Hub hub = Hub.bind(args[0], Options.defaults().withListener(Parent::reportFatal))) {
            System.out.println(BOUND);
            Parent.outlive();
        }
    }
}
