package dev.sluice.core.net;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The order in which one client tries a name's addresses. Its connections share it, so that they end at the same machine
 * however the name service shuffles its answers. Thread-safe.
 */
final class AddressRanking {
    private final List<Object> hosts = new ArrayList<>();
    private final Map<Object, Object> inUse = new HashMap<>();

    /** Puts first a host where another connection is up, then the one that worked last. */
    synchronized List<SocketAddress> order(List<SocketAddress> addresses) {
        List<Object> found = addresses.stream().map(AddressRanking::host).toList();
        hosts.retainAll(found);
        found.stream().filter(host -> !hosts.contains(host)).forEachOrdered(hosts::add);
        return addresses.stream()
                .sorted(Comparator.comparingInt(
                        address -> inUse.containsValue(host(address)) ? -1 : hosts.indexOf(host(address))))
                .toList();
    }

    synchronized void onUp(Object connection, SocketAddress address) {
        inUse.put(connection, host(address));
        hosts.remove(host(address));
        hosts.add(0, host(address));
    }

    /** A host that hung up at once goes last, since a protocol without a handshake shows its failure in no other way. */
    synchronized void onDown(Object connection, boolean atOnce) {
        Object host = inUse.remove(connection);
        if (host != null && atOnce && hosts.remove(host)) {
            hosts.add(host);
        }
    }

    /** The port is left out, since a client's connections may go to different ones. */
    private static Object host(SocketAddress address) {
        return address instanceof InetSocketAddress inet ? inet.getAddress() : address;
    }
}
