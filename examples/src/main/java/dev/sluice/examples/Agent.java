package dev.sluice.examples;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Subscription;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Runs each job in a process of its own, one at a time, and answers for a process that fails.
 *
 * @param bus the agent's connection
 * @param address where the job's process finds the same bus
 * @param name the agent's name, which ends its reply tags
 * @param command what starts a {@link Job}
 */
record Agent(Bus bus, String address, String name, List<String> command) {
    Subscription start() {
        return bus.subscribe("job/*/run", this::run);
    }

    private void run(Event job) throws InterruptedException {
        String replyTag = "job/" + job.data().getLong("id") + "/ret/" + name;
        var builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put("BUS", address);
        builder.environment().put("REPLY_TAG", replyTag);
        builder.environment().put("FILE", job.data().getString("file"));
        try {
            int exitCode = builder.start().waitFor();
            if (exitCode != 0) {
                bus.publish(replyTag, Map.of("error", "the job exited with " + exitCode));
            }
        } catch (IOException e) {
            bus.publish(replyTag, Map.of("error", "the job did not start: " + e));
        }
    }
}
