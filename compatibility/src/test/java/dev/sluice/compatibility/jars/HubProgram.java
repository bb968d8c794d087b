package dev.sluice.compatibility.jars;

import dev.sluice.Hub;
import dev.sluice.contract.socket.Parent;

/** Runs a hub at the address given, until a line or the end of its input comes. */
final class HubProgram {
    private HubProgram() {}

    public static void main(String[] args) {
        try (Hub hub = Hub.bind(args[0])) {
            System.out.println("bound");
            Parent.obey(line -> {
                hub.close();
                System.out.println("closed");
            });
        }
    }
}
