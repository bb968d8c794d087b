package dev.sluice.nats;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.contract.TransportUnderTest;
import dev.sluice.contract.nats.NatsServer;
import dev.sluice.syntax.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a suite against a single server of its own for each case. */
interface OnNats extends TransportUnderTest {
    /** The directory of each address that was handed out. */
    Map<String, Path> DIRECTORIES = new ConcurrentHashMap<>();

    @Override
    default String freshAddress(Path directory) {
        String address = "nats://127.0.0.1:" + NatsServer.freePort();
        DIRECTORIES.put(address, directory);
        return address;
    }

    @Override
    default Hub startHub(String address, Options options) {
        return new ServerAsHub(address, DIRECTORIES.get(address), new Settings(options.settings()));
    }
}
