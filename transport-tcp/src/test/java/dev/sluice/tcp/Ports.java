package dev.sluice.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds ports below the range that systems give to outgoing connections, so that none takes one before its hub does. */
final class Ports {
    private static final int FIRST = 12_000;
    private static final int COUNT = 20_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    static int free() {
        IOException taken = null;
        for (int tries = 0; tries < 100; tries++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException e) {
                taken = e;
            }
        }
        throw new AssertionError("found no free port", taken);
    }

    static int of(String address) {
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }
}
