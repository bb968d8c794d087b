package dev.sluice.cli.demo;

import dev.sluice.Bus;
import dev.sluice.Membership;
import dev.sluice.Options;
import dev.sluice.Payload;
import dev.sluice.SubscribeOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;

/** A worker's process. The workers share the agents' results as a group, and check each against the file. */
public final class Worker {
    private Worker() {}

    /** Takes its name, the master's address, the first part of all tags, and the file. Runs until its stdin closes. */
    public static void main(String[] args) throws IOException {
        String name = args[0];
        String run = args[2];
        Path file = Path.of(args[3]);
        Membership group = Membership.of(run).withMaxInFlight(8).withBackoff(Duration.ofMillis(100));
        try (Bus bus = Bus.connect(args[1], Options.defaults().with("lazy", "true"))) {
            bus.joinAsync(group, SubscribeOptions.of(run + "/job/hash/ret/*").fromStart(), result -> {
                        long block = result.data().getLong("block");
                        boolean right = Arrays.equals(result.data().getBytes("sha256"), Blocks.hash(file, block));
                        Payload verdict = Payload.of(Map.of("block", block, "right", right, "worker", name));
                        // Returning acknowledges the result, so the verdict must be accepted first.
                        bus.publishWithReceipt(run + "/checked", verdict).get();
                    })
                    .join();
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
