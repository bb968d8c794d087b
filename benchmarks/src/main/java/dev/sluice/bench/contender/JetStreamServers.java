package dev.sluice.bench.contender;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Starts one JetStream server, or a cluster of them, on loopback. */
public final class JetStreamServers {
    private JetStreamServers() {}

    /** Starts this many, and returns the address of the first. */
    public static String start(Resources owner, int count) throws IOException, InterruptedException {
        List<Integer> routes = freePorts(count);
        String peers = routes.stream().map(port -> "nats://127.0.0.1:" + port).collect(Collectors.joining(", "));
        List<String> endpoints = new ArrayList<>();
        for (int node = 0; node < count; node++) {
            Path disk = StoredContenders.directory(owner);
            String text =
                    "listen: \"127.0.0.1:-1\"\nserver_name: n" + node + "\njetstream { store_dir: \"" + disk + "\" }\n";
            if (count > 1) {
                text += "cluster { name: bench, listen: 127.0.0.1:" + routes.get(node) + ", routes: [" + peers + "] }";
            }
            Path file = Files.writeString(disk.resolve("nats.conf"), text);
            Child server =
                    Child.program(owner, "nats-server", List.of(Contenders.server("nats"), "-c", file.toString()));
            endpoints.add(server.after("Listening for client connections on "));
            server.after("Server is ready");
        }
        return "nats://" + endpoints.get(0);
    }

    private static List<Integer> freePorts(int count) throws IOException {
        try (var probes = new Resources()) {
            List<Integer> ports = new ArrayList<>();
            while (ports.size() < count) {
                ports.add(probes.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()))
                        .getLocalPort());
            }
            return ports;
        }
    }
}
