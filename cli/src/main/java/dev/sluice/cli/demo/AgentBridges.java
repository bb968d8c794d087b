package dev.sluice.cli.demo;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Options;
import java.io.IOException;
import java.io.OutputStream;

/** The process that joins an agent's hub to the master's: jobs come down one bridge, and results go up the other. */
public final class AgentBridges {
    private AgentBridges() {}

    /** Takes a name for the bridges, the agent's address, the master's, and the first part of all tags. Runs until its stdin closes. */
    public static void main(String[] args) throws IOException {
        String name = args[0];
        String run = args[3];
        Options patient = Options.defaults().with("lazy", "true");
        try (Bus own = Bus.connect(args[1], patient);
                Bus master = Bus.connect(args[2], patient);
                Bridge jobs = master.bridgeTo(own, BridgeOptions.of(name, run + "/job/*/run"));
                Bridge results = own.bridgeTo(master, BridgeOptions.of(name, run + "/job/*/ret/*"))) {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
