package dev.sluice.examples;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A hub, and a client whose handler answers a job on the same bus. */
public final class Quickstart {
    private Quickstart() {}

    public static void main(String[] args) throws Exception {
        String address = args.length > 0 ? args[0] : "unix:/tmp/acme-bus";
        try (Hub hub = Hub.bind(address);
                Bus bus = Bus.connect(address + "?sndbuf=8KiB")) {
            var returned = new CompletableFuture<Event>();
            bus.subscribe("job/*/ret", event -> returned.complete(event));
            bus.subscribe(
                    "job/*/run", event -> bus.publish("job/" + event.data().get("id") + "/ret", Map.of("retcode", 0)));
            bus.publish("job/42/run", Map.of("id", 42));
            System.out.println(returned.get(5, SECONDS).tag());
        }
    }
}
