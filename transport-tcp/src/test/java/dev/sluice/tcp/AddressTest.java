package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.CANNOT_BIND;
import static dev.sluice.SluiceException.Reason.UNREACHABLE;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.Sender;
import dev.sluice.Status;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import dev.sluice.syntax.Address;
import java.net.UnknownHostException;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest implements OverTcp {
    @Test
    void aTlsContextThatNoAddressUsesIsRefusedRatherThanIgnored(Rig rig) throws NoSuchAlgorithmException {
        Options secured = Options.defaults().withSslContext(SSLContext.getDefault());
        rig.hub();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.connect(rig.address(), secured))
                .withMessageContainingAll("SSLContext", "tls://");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind("tcp://127.0.0.1:0", secured))
                .withMessageContainingAll("SSLContext", "tls://");
    }

    @Test
    void anUnknownHostIsNamed() {
        var connector = new TcpConnector(new HostPort("tcp", "hub.invalid", 7400), null);

        assertThat(connector.explainFailure(new UnknownHostException("hub.invalid")))
                .hasMessageContainingAll("hub.invalid:7400", "the host is unknown");
    }

    @ParameterizedTest
    @CsvSource({
        "tcp://127.0.0.1,auto", "tcp://[::1],auto", "tcp://localhost,auto", "tcp://[::1],nio",
        "tls://127.0.0.1,auto", "tls://[::1],auto", "tls://localhost,auto", "tls://localhost,nio"
    })
    void portZeroGivesAnAddressThatClientsCanUse(String host, String io, Rig rig) {
        Options options = (host.startsWith("tls") ? FLEET.member("hub") : Options.defaults())
                .with("io", io)
                .with("connectTimeout", Await.PATIENCE);
        String bound = rig.bind(host + ":0", options).addresses().get(0);

        assertThat(bound).isEqualTo(host + ":" + Ports.of(bound)).doesNotEndWith(":0");
        Bus bus = rig.connect(bound, options);
        Inbox inbox = bus.inbox("*");
        bus.publish("a", numbered(1));
        assertThat(Await.event(inbox).payload()).isEqualTo(numbered(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tcp:127.0.0.1:1",
                "tcp://127.0.0.1",
                "tcp://:1",
                "tcp://::1:1",
                "tcp://[1:2]:1",
                "tcp://me@localhost:1",
                "tcp://localhost:1/bus",
                "tcp://localhost:-1",
                "tcp://*:1"
            })
    void aMalformedAddressShowsTheRightForm(String address) {
        assertThatIllegalArgumentException().isThrownBy(() -> Hub.bind(address)).withMessageContaining("HOST:PORT");
    }

    @Test
    void aPortOutOfRangeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hub.bind("tcp://localhost:65536"))
                .withMessageContaining("65535");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Bus.connect("tcp://localhost:0"))
                .withMessageContaining("port 0");
    }

    @Test
    void anIpv6ZoneSurvivesPrinting() {
        HostPort parsed = HostPort.parse(Address.parse("tcp://[fe80::1%25eth0]:1", Map.of()));
        assertThat(parsed.host()).isEqualTo("fe80::1%eth0");
        assertThat(parsed).hasToString("tcp://[fe80::1%25eth0]:1");
    }

    @Test
    void aTakenPortAndAnAbsentHubAreNamed(Rig rig) {
        assertThat(Expect.failure(UNREACHABLE, rig::bus)).hasMessageContaining(rig.address());
        rig.hub();
        assertThat(Expect.failure(CANNOT_BIND, rig::hub)).hasMessageContainingAll(rig.address(), "in use");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp://0.0.0.0:0", "tcp://[::]:0"})
    void plainTcpBindsBeyondLoopbackOnlyWhenToldTo(String wildcard, Rig rig) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind(wildcard, Options.defaults()))
                .withMessageContainingAll("insecure=true", "tls://");

        Hub hub = rig.bind(wildcard + "?insecure=true", Options.defaults());
        Bus bus = rig.connect("tcp://127.0.0.1:" + Ports.of(hub.addresses().get(0)), rig.clientOptions());
        assertThat(bus.status().addresses()).isEqualTo(hub.addresses());
    }

    @Test
    void tlsBindsBeyondLoopbackWithClientCertificatesOrWhenToldTo(Rig rig) {
        Options open = FLEET.member("hub").with("clientAuth", "none");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind("tls://0.0.0.0:0", open))
                .withMessageContainingAll("insecure=true", "client certificate");

        assertThat(rig.bind("tls://0.0.0.0:0?insecure=true", open).addresses()).hasSize(1);
        assertThat(rig.bind("tls://0.0.0.0:0", FLEET.member("hub")).addresses()).hasSize(1);
    }

    @Test
    void certificatesOnPlainTcpAreRefusedRatherThanIgnored(Rig rig) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.connect(rig.address(), FLEET.member("client")))
                .withMessageContaining("ca");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.bind(rig.address(), FLEET.member("hub")))
                .withMessageContaining("ca");
    }

    @Test
    void plainTcpVerifiesNobody(Rig rig) {
        rig.hub();
        Bus bus = rig.bus("name=root");
        Inbox inbox = bus.inbox("*");
        bus.publish("a", numbered(1));
        assertThat(Await.event(inbox).sender()).isEqualTo(new Sender(Sender.Proof.NONE, "", "root"));
    }

    @Test
    void bothEndsGetTheBuffersThatTheyAskFor(Rig rig) {
        rig.hub("sndbuf=32KiB", "rcvbuf=48KiB");
        Bus bus = rig.bus("sndbuf=16KiB", "rcvbuf=24KiB");
        bus.inbox("*");
        bus.publish("a", numbered(1));
        bus.flush();

        assertThat(bus.status().clients().get(0).connections()).hasSize(2).allSatisfy(connection -> {
            assertThat(kibibytes(connection.hubEnd())).containsExactly(32, 48);
            assertThat(kibibytes(connection.clientEnd())).containsExactly(16, 24);
        });
    }

    private static List<Integer> kibibytes(Status.Socket end) {
        return List.of(end.sndbuf() >> 10, end.rcvbuf() >> 10);
    }
}
