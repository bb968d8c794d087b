package dev.sluice.examples;

import dev.sluice.Hub;

/** A program that is only a hub. It runs until a signal, or exits with the failure that closed the hub. */
public final class HubOnly {
    private HubOnly() {}

    /** Takes the address. */
    public static void main(String[] args) {
        Hub hub = Hub.bind(args[0]);
        Runtime.getRuntime().addShutdownHook(new Thread(hub::close));
        System.out.println("listening on " + hub.addresses().get(0));
        hub.awaitClosed();
    }
}
