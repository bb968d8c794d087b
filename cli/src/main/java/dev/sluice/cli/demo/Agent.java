package dev.sluice.cli.demo;

import dev.sluice.Bus;
import dev.sluice.Data;
import dev.sluice.Hub;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashMap;
import java.util.Map;

/** An agent process. It runs the master's jobs, and each result crosses its own bus before it goes back. */
public final class Agent {
    private Agent() {}

    /** Takes the agent's name, its own address and the master's. Runs until its stdin closes. */
    public static void main(String[] args) throws IOException {
        String name = args[0];
        try (Hub hub = Hub.bind(args[1]);
                Bus master = Bus.connect(args[2]);
                Bus own = Bus.connect(args[1])) {
            // Whatever runs on this host publishes its results here, and needs no link to the master.
            own.subscribe("job/*/ret/*", result -> master.publish(result.tag(), result.payload()));

            // This handler publishes to the bus that it listens on, far more than the socket's buffer holds.
            own.subscribe("job/*/run", job -> {
                String id = job.data().getString("id");
                own.publish("job/" + id + "/ret/" + name, work(id, job.data().getMap(name)));
            });

            master.subscribe("job/*/run", job -> own.publish(job.tag(), job.payload()));
            master.publish("agent/" + name + "/ready", Map.of("name", name));
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static Map<String, Object> work(String id, Data order) throws NoSuchAlgorithmException {
        try {
            return id.equals("hash") ? hash(order) : read(order);
        } catch (IOException e) {
            return Map.of("error", e.toString());
        }
    }

    private static Map<String, Object> hash(Data order) throws IOException, NoSuchAlgorithmException {
        Map<String, byte[]> hashes = new LinkedHashMap<>();
        MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
        long bytes = 0;
        for (Object file : order.getList("files")) {
            try (InputStream in = new DigestInputStream(Files.newInputStream(Path.of(file.toString())), sha256)) {
                bytes += in.transferTo(OutputStream.nullOutputStream());
            }
            hashes.put(file.toString(), sha256.digest());
        }
        return Map.of("sha256", hashes, "hashed", bytes);
    }

    private static Map<String, Object> read(Data order) throws IOException {
        try (InputStream in = Files.newInputStream(Path.of(order.getString("file")))) {
            return Map.of("bytes", in.readNBytes((int) order.getLong("length")));
        }
    }
}
