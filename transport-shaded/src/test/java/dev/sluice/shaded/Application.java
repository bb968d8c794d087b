package dev.sluice.shaded;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Membership;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import dev.sluice.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Sends an event to itself over each address, uses each further feature once, and prints what it saw. */
public final class Application {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Application() {}

    /** Takes the directory for the socket, and the settings for TLS. */
    public static void main(String[] args) throws Exception {
        String tls = "?" + args[1];
        List<String> addresses = List.of("unix:" + args[0] + "/bus", "tcp://127.0.0.1:0", "tls://127.0.0.1:0" + tls);
        try (Hub hub = Hub.bind(addresses, Options.defaults())) {
            for (String address : hub.addresses()) {
                try (Bus bus = Bus.connect(address + (address.startsWith("tls") ? tls : ""))) {
                    Inbox inbox = bus.inbox("*");
                    bus.publish(address.substring(0, address.indexOf(':')), Map.of("text", "x".repeat(200_000)));
                    Event event = (Event) inbox.poll(PATIENCE);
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
        bridgeIntoAStoredGroup(args[0]);
    }

    private static void bridgeIntoAStoredGroup(String directory) throws Exception {
        try (Hub agentsHub = Hub.bind("unix:" + directory + "/agent");
                Hub mastersHub = Hub.bind("unix:" + directory + "/master?store=" + directory + "/store");
                Bus agent = Bus.connect(agentsHub.addresses().get(0));
                Bus master = Bus.connect(mastersHub.addresses().get(0));
                Bridge bridge = agent.bridgeTo(master, BridgeOptions.of("up", "*"))) {
            var handled = new CompletableFuture<Event>();
            master.join(Membership.of("workers"), SubscribeOptions.of("job"), handled::complete);
            master.serve("echo", Event::payload);
            agent.publish("job", Payload.of(Map.of("id", 42)), Map.of("trace", "t1"));

            Event job = handled.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            Event reply = master.request("echo", job.payload(), PATIENCE);
            System.out.println("trace " + job.headers().get("trace") + ", reply "
                    + reply.data().getLong("id") + ", present "
                    + master.present().size() + ", lost " + bridge.lost());
        }
    }
}
