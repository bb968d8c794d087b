package dev.sluice.shaded;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Sends an event to itself over each address, and prints what it saw. */
public final class Application {
    private Application() {}

    /** Takes the directory for the socket, and the settings for TLS. */
    public static void main(String[] args) {
        String tls = "?" + args[1];
        List<String> addresses = List.of("unix:" + args[0] + "/bus", "tcp://127.0.0.1:0", "tls://127.0.0.1:0" + tls);
        try (Hub hub = Hub.bind(addresses, Options.defaults())) {
            for (String address : hub.addresses()) {
                try (Bus bus = Bus.connect(address + (address.startsWith("tls") ? tls : ""))) {
                    Inbox inbox = bus.inbox("*");
                    bus.publish(address.substring(0, address.indexOf(':')), Map.of("text", "x".repeat(200_000)));
                    Event event = (Event) inbox.poll(Duration.ofSeconds(60));
                    System.out.println(String.join(
                            " ",
                            event.tag(),
                            bus.status().io(),
                            event.sender().proof().name(),
                            Integer.toString(event.data().getString("text").length())));
                }
            }
        }
        System.out.println(Transport.forScheme("salt").schemes());
    }
}
