package dev.sluice.tcp;

import dev.sluice.SluiceException;
import io.netty.channel.Channel;
import java.security.cert.X509Certificate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One side's open connections with their peers' certificates, so that a revocation can end them. Thread-safe. */
final class OpenConnections {
    private final Map<Channel, List<X509Certificate>> peers = new ConcurrentHashMap<>();

    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future.
    void add(Channel channel, List<X509Certificate> theirs) {
        peers.put(channel, theirs);
        channel.closeFuture().addListener(closed -> peers.remove(channel));
    }

    /** Ends those whose peers these keys shut out, and returns the reasons, one for each certificate. */
    Set<String> endBarred(TlsKeys keys, TlsFailures failures) {
        var reasons = new LinkedHashSet<String>();
        peers.forEach(
                (channel, theirs) -> keys.bar(theirs).map(failures::denial).ifPresent(denial -> {
                    reasons.add(denial.getMessage());
                    end(channel, denial);
                }));
        return reasons;
    }

    /**
     * The peer gets no goodbye, which could land in the middle of another frame; it hears the reason when it dials again.
     * A hub's channel may be on its way to another loop, and is followed there.
     */
    private static void end(Channel channel, SluiceException reason) {
        channel.eventLoop().execute(() -> {
            if (channel.isRegistered() && channel.eventLoop().inEventLoop()) {
                channel.pipeline().fireExceptionCaught(reason);
            } else if (channel.isOpen()) {
                end(channel, reason);
            }
        });
    }
}
