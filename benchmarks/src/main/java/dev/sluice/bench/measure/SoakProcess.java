package dev.sluice.bench.measure;

import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Membership;
import dev.sluice.Options;
import dev.sluice.SubscribeOptions;
import dev.sluice.bench.process.Parent;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** One process of {@link FleetSoak}: the hubs of a range of agents, or their bridges, or a worker. */
final class SoakProcess {
    static final String HUBS = "hubs";
    static final String BRIDGES = "bridges";
    static final String WORKER = "worker";
    static final String RESULTS = "job/*/ret/*";

    /** The file to which all workers append the agent and the number of each result that they handle, as 32 bits each. */
    static final String HANDLED = "handled";

    private static final Options PATIENT = Options.defaults().with("lazy", "true");

    private SoakProcess() {}

    static String addressOf(Path directory, int agent) {
        return "unix:" + directory.resolve("agent" + agent);
    }

    /** Takes its role, the soak's directory, the master's address, its first agent, and the agent after its last. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            String role = arguments[0];
            Path directory = Path.of(arguments[1]);
            try (var owner = new Resources()) {
                if (role.equals(WORKER)) {
                    work(owner, directory, arguments[2]);
                }
                for (int agent = Integer.parseInt(arguments[3]); agent < Integer.parseInt(arguments[4]); agent++) {
                    if (role.equals(HUBS)) {
                        bind(owner, directory, agent);
                    } else if (role.equals(BRIDGES)) {
                        Bus own = owner.add(Bus.connect(addressOf(directory, agent), PATIENT));
                        Bus master = owner.add(Bus.connect(arguments[2], PATIENT));
                        owner.add(own.bridgeTo(master, BridgeOptions.of("agent" + agent, RESULTS)));
                    }
                }
                Parent.answer("running");
                Parent.question();
            }
        });
    }

    private static void bind(Resources owner, Path directory, int agent) {
        Options small = Options.defaults()
                .with("logSize", "256KiB")
                .with("store", directory.resolve("store" + agent).toString());
        owner.add(Hub.bind(addressOf(directory, agent), small));
    }

    /** A write that has returned survives the worker's kill, so the file is the truth about what was handled. */
    private static void work(Resources owner, Path directory, String master) throws IOException {
        FileChannel handled = owner.add(
                FileChannel.open(directory.resolve(HANDLED), StandardOpenOption.CREATE, StandardOpenOption.APPEND));
        owner.add(Bus.connect(master, PATIENT))
                .joinAsync(
                        Membership.of("workers"),
                        SubscribeOptions.of(RESULTS).fromStart(),
                        result -> handled.write(ByteBuffer.allocate(2 * Integer.BYTES)
                                .putInt((int) result.data().getLong("agent"))
                                .putInt((int) result.data().getLong("n"))
                                .flip()))
                .join();
    }
}
