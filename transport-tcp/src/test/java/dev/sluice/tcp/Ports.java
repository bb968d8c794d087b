package dev.sluice.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds ports that stay free until a test binds them. They lie below the range that systems give to outgoing connections,
 * and in blocks that this JVM keeps from other test JVMs by listening on each block's first port. Thread-safe.
 */
final class Ports {
    private static final int FIRST = 12_000;
    private static final int END = 32_000;
    private static final int BLOCK = 100;

    /** Held until the JVM exits, since a socket that is collected closes. */
    private static final List<ServerSocket> CLAIMS = new ArrayList<>();

    private static int next = FIRST;

    private Ports() {}

    static synchronized int free() {
        IOException taken = null;
        while (next < END) {
            int port = next++;
            boolean startsBlock = port % BLOCK == 0;
            try {
                var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                if (!startsBlock) {
                    probe.close();
                    return port;
                }
                CLAIMS.add(probe);
            } catch (IOException e) {
                taken = e;
                next = startsBlock ? port + BLOCK : next;
            }
        }
        throw new AssertionError("found no free port beside " + CLAIMS.size() + " blocks used up", taken);
    }

    static int of(String address) {
        return Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }
}
