package dev.sluice.cli.demo;

import dev.sluice.Bus;
import dev.sluice.Data;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/** An agent's process. It has a hub of its own, where jobs arrive and results wait, and knows nothing of the master. */
public final class Agent {
    private Agent() {}

    /** Takes the agent's name, its address and its store's directory. Runs until its stdin closes. */
    public static void main(String[] args) throws IOException {
        String name = args[0];
        try (Hub hub = Hub.bind(args[1], Options.defaults().with("store", args[2]));
                Bus own = Bus.connect(args[1])) {
            // This handler publishes to the bus that it listens on, far more than the socket's buffer holds.
            own.subscribe(SubscribeOptions.of("*/job/*/run").fromStart(), job -> run(job, name, own));
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void run(Event job, String name, Bus own) throws IOException {
        Data order = job.data().getMap(name);
        Path file = Path.of(job.data().getString("file"));
        String replyTag = job.tag().replace("/run", "/ret/" + name);
        if (order.containsKey("length")) {
            own.publish(replyTag, Map.of("bytes", Blocks.read(file, 0, (int) order.getLong("length"))));
            return;
        }
        for (long block = order.getLong("from"); block < order.getLong("to"); block++) {
            Map<String, ?> result = Map.of("block", block, "sha256", Blocks.hash(file, block));
            own.publishWithReceipt(replyTag, Payload.of(result)).join();
        }
    }
}
