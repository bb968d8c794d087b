package dev.sluice.examples;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SubscribeOptions;
import dev.sluice.Subscription;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Runs each of the master's jobs in a process of its own, one at a time, and answers for a process that fails.
 *
 * @param master the connection to the master's hub
 * @param own the connection to the hub on the agent's host
 * @param address where the job's process finds that hub
 * @param name the agent's name, which ends its reply tags
 * @param command what starts a {@link Job}
 */
record Agent(Bus master, Bus own, String address, String name, List<String> command) {
    public static void main(String[] args) {
        String name = args[0];
        String address = args[1];
        String masterAddress = args[2];
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = List.of(java, "-cp", System.getProperty("java.class.path"), Job.class.getName());
        try (Hub hub = Hub.bind(address);
                Bus own = Bus.connect(address);
                Bus master = Bus.connect(masterAddress, Options.defaults().with("lazy", "true"))) {
            var agent = new Agent(master, own, address, name, command);
            Bridge results = agent.returnResults();
            agent.takeJobs().join(); // waits for the master, and throws if that refuses
            System.out.println(name + " takes jobs");
            results.whenEnded().join(); // keeps the process alive, and throws if the bridge fails
        }
    }

    CompletableFuture<Subscription> takeJobs() {
        return master.subscribeAsync(SubscribeOptions.of("job/*/run"), this::run);
    }

    Bridge returnResults() {
        return own.bridgeTo(master, BridgeOptions.of(name, "job/*/ret/*"));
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
                own.publish(replyTag, Map.of("error", "the job exited with " + exitCode));
            }
        } catch (IOException e) {
            own.publish(replyTag, Map.of("error", "the job did not start: " + e));
        }
    }
}
