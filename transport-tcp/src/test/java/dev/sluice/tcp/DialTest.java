package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.SluiceException.Reason.UNREACHABLE;
import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.STRANGER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The name in these tests has two addresses, loopback in IPv4 and then in IPv6. */
@SuppressWarnings("AddressSelection") // The two literals are the point.
class DialTest implements OverTcp {
    private final int port = Ports.free();
    private final InetSocketAddress first = new InetSocketAddress("127.0.0.1", port);
    private final InetSocketAddress second = new InetSocketAddress("::1", port);

    @Test
    void theSecondAddressIsReachedWhenTheFirstRefuses(Rig rig) {
        assertReachesSecond(rig, rig.clientOptions());
    }

    @Test
    void theSecondAddressIsReachedWhenTheFirstDoesNotAnswer(Rig rig) throws IOException {
        dropConnects(rig, first);
        assertReachesSecond(rig, rig.clientOptions());
    }

    @Test
    void theSecondAddressIsReachedInTimeWhenTheFirstAcceptsAndSaysNothing(Rig rig) throws IOException {
        listen(rig, first, 50);
        assertReachesSecond(rig, rig.clientOptions("connectTimeout=5s"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 400 Bad Request\r\n\r\n"})
    @SuppressWarnings("FutureReturnValueIgnored") // The server ends when its socket is closed.
    void theSecondAddressIsReachedWhenTheFirstHangsUp(String answer, Rig rig) throws IOException {
        var server = new ServerSocket(port, 50, first.getAddress());
        rig.call(() -> {
            while (!server.isClosed()) {
                try (Socket client = server.accept()) {
                    client.getOutputStream().write(answer.getBytes(US_ASCII));
                }
            }
            return true;
        });
        rig.closeLater(server);
        assertReachesSecond(rig, rig.clientOptions());
    }

    @Test
    void theSecondAddressIsReachedWhenTheFirstFailsTheTlsHandshake(Rig rig) {
        rig.bind("tls://127.0.0.1:" + port, STRANGER.member("hub"));
        Hub hub = rig.bind("tls://[::1]:" + port, FLEET.member("hub"));

        Bus bus = connect(rig, "tls", FLEET.member("web1").with("connectTimeout", Await.PATIENCE));

        assertThat(bus.status().addresses()).isEqualTo(hub.addresses());
    }

    @Test
    void whatOneAddressSaidIsReportedThoughAnotherRefusesOrDoesNotAnswer(Rig rig) throws IOException {
        rig.bind("tls://127.0.0.1:" + port, STRANGER.member("hub"));
        Options client = FLEET.member("web1").with("connectTimeout", Await.PATIENCE);
        Expect.failure(DENIED, () -> connect(rig, "tls", client));

        dropConnects(rig, second);
        Expect.failure(DENIED, () -> connect(rig, "tls", client.with("connectTimeout", "5s")));
    }

    @Test
    void bothConnectionsGoToOneAddressThoughTheNameServiceRotatesThem(Rig rig) {
        List<Hub> hubs = List.of(
                rig.bind("tcp://127.0.0.1:" + port, rig.hubOptions()),
                rig.bind("tcp://[::1]:" + port, rig.hubOptions()));
        var lookups = new AtomicInteger();

        rig.closeLater(new ResolvingTransport(
                        () -> lookups.getAndIncrement() % 2 == 0 ? List.of(first, second) : List.of(second, first),
                        false)
                .connect("tcp://localhost:" + port, rig.clientOptions()));

        assertThat(hubs)
                .extracting(hub -> hub.status().clients().size()
                        + hub.status().disconnects().size())
                .containsExactlyInAnyOrder(0, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "nio"})
    void aSocketThatConnectsToItselfCountsAsRefusedAndFreesThePort(String io, Rig rig) throws IOException {
        var transport = new ResolvingTransport(() -> List.of(first), true);

        assertThat(Expect.failure(
                        UNREACHABLE, () -> transport.connect("tcp://localhost:" + port, rig.clientOptions("io=" + io))))
                .hasMessageContaining("cannot reach");

        try (var server = new ServerSocket()) {
            // Without this option, a socket in TIME_WAIT would keep the port.
            server.setReuseAddress(false);
            server.bind(first);
        }
    }

    private void assertReachesSecond(Rig rig, Options options) {
        Hub hub = rig.bind("tcp://[::1]:" + port, rig.hubOptions());

        connect(rig, "tcp", options);

        assertThat(hub.status().clients().get(0).connections()).hasSize(2);
        assertThat(hub.status().disconnects()).isEmpty();
    }

    private Bus connect(Rig rig, String scheme, Options options) {
        return rig.closeLater(new ResolvingTransport(() -> List.of(first, second), false)
                .connect(scheme + "://localhost:" + port, options));
    }

    /** A full backlog drops requests unanswered, as a machine that is switched off does. */
    private static void dropConnects(Rig rig, InetSocketAddress address) throws IOException {
        listen(rig, address, 1);
        try {
            while (true) {
                rig.closeLater(new Socket()).connect(address, 200);
            }
        } catch (SocketTimeoutException full) {
            // The backlog is full.
        }
    }

    private static ServerSocket listen(Rig rig, InetSocketAddress address, int backlog) throws IOException {
        return rig.closeLater(new ServerSocket(address.getPort(), backlog, address.getAddress()));
    }
}
