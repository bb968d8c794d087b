package dev.sluice.contract.socket;

import dev.sluice.contract.TransportUnderTest;
import java.net.SocketAddress;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What {@link SocketContract} needs to know about a transport. Child processes get only the named settings of the hub's and
 * the client's options.
 */
@ExtendWith(LeakCheck.class)
public interface SocketTransport extends TransportUnderTest {
    /** The socket that serves a role at an address from {@link #freshAddress}. The roles may share one. */
    SocketAddress endpoint(String address, Role role);

    /** The keys and trust with which a hand-made client gets through to the hub, if the transport uses TLS. */
    default Optional<SSLContext> rawTls() {
        return Optional.empty();
    }
}
