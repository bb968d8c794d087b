package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static dev.sluice.tcp.Authority.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.LogTap;
import dev.sluice.syntax.Settings;
import dev.sluice.tls.PemFile;
import dev.sluice.tls.TrustSettings;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class RenewalTest implements OverTls {
    private static final Logger LOG = LoggerFactory.getLogger(RenewalTest.class);

    @Test
    void aHubTakesUpFilesThatAreSwappedThroughASymlinkAndItsConnectionsLiveOn(Rig rig) throws IOException {
        X509Bundle renewed = FLEET.issue("hub");
        Path before = aged(TlsDirectory.of(rig, FLEET.issue("hub"), FLEET.pem()));
        Path after = aged(TlsDirectory.of(rig, renewed, FLEET.pem() + STRANGER.pem()));
        Path mount = rig.directory();
        Files.createSymbolicLink(mount.resolve("..data"), before);
        for (String name : List.of("cert", "key", "ca")) {
            Files.createSymbolicLink(mount.resolve(name), Path.of("..data", name));
        }
        var log = new LogTap(rig);
        Hub hub = rig.bind(rig.address(), new TlsDirectory(mount).options());
        Inbox inbox = rig.bus().inbox("*");

        Path link = Files.createSymbolicLink(mount.resolve("..new"), after);
        Files.move(link, mount.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
        Await.until("the hub reloads both", () -> log.entries("Reloaded").size() == 2);

        rig.connect(rig.address(), patient(STRANGER.member("newcomer"))).publish("a", numbered(1));
        assertThat(Await.event(inbox).sender().identity()).isEqualTo("newcomer");
        assertThat(hub.status().disconnects()).isEmpty();
        try (var socket = (SSLSocket)
                rawTls().orElseThrow().getSocketFactory().createSocket("127.0.0.1", Ports.of(rig.address()))) {
            assertThat(socket.getSession().getPeerCertificates()[0]).isEqualTo(renewed.getCertificate());
        }
    }

    @Test
    void aClientThatIsRefusedGetsInOnceItsFilesAreRenewed(Rig rig) throws IOException {
        Hub hub = rig.hub();
        TlsDirectory files = TlsDirectory.of(rig, FLEET.issue("web1", Authority::expired), FLEET.pem());
        Expect.failure(DENIED, () -> rig.connect(rig.address(), files.options()));
        rig.connect(rig.address(), files.options().with("lazy", "true"));
        Await.until("it is refused too", () -> hub.status().disconnects().size() >= 4);

        X509Bundle renewed = FLEET.issue("web1-renewed");
        files.write("cert", renewed.getCertificatePEM()).write("key", renewed.getPrivateKeyPEM());

        Await.until("both its connections are up", () -> hub.status().clients().stream()
                .filter(client -> client.connections().size() == 2)
                .anyMatch(client -> client.sender().identity().equals("web1-renewed")));
    }

    @Test
    void aHalfWrittenPairKeepsTheOldOneAndIsLoggedOnce(Rig rig) throws IOException {
        X509Bundle old = FLEET.issue("hub");
        X509Bundle renewed = FLEET.issue("hub");
        TlsDirectory files = TlsDirectory.of(rig, old, FLEET.pem());
        KeySource source = sourceOf(files.options());
        var log = new LogTap(rig);

        Files.delete(files.path().resolve("cert"));
        assertKeeps(old, source);
        files.write("cert", renewed.getCertificatePEM().substring(0, 99));
        assertKeeps(old, source);
        files.write("cert", renewed.getCertificatePEM());
        assertKeeps(old, source);
        files.write("key", renewed.getPrivateKeyPEM());

        assertThat(source.refresh(LOG)).isTrue();
        assertKeeps(renewed, source);
        assertThat(log.entries("RenewalTest"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("Keeping", "is missing; check the path"),
                        line -> assertThat(line).contains("Keeping", "-----END line"),
                        line -> assertThat(line).contains("Keeping", "does not belong"),
                        line -> assertThat(line).contains("Reloaded", "CN=hub", "valid until"));
    }

    @Test
    void aBadPairHoldsUpNoRevocation(Rig rig) throws IOException {
        X509Bundle stolen = FLEET.issue("web1");
        TlsDirectory files = TlsDirectory.of(rig, FLEET.issue("hub"), FLEET.pem());
        KeySource source = sourceOf(files.options());

        files.write("key", "").write("ca", FLEET.pem() + FLEET.crl(stolen));

        assertThat(source.refresh(LOG)).isTrue();
        assertThat(source.current().bar(stolen.getCertificatePathList())).isPresent();
    }

    @Test
    void filesThatHaveNotChangedAreNotReadAgain(Rig rig) throws IOException {
        Path ca = aged(TlsDirectory.of(rig, FLEET.issue("hub"), FLEET.pem())).resolve("ca");
        int[] reads = {0};
        var counted = new Reloadable<>(List.of(new PemFile("ca", ca.toString())), () -> ++reads[0]);

        assertThat(counted.refresh(LOG, () -> {})).isFalse();
        assertThat(reads[0]).isOne();
    }

    @Test
    void aPipeIsReadOnlyOnce(Rig rig) throws Exception {
        Path pipe = rig.directory().resolve("ca.pem");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        var written = rig.call(() -> Files.writeString(pipe, FLEET.pem()));
        KeySource source = sourceOf(Options.defaults().with("ca", pipe.toString()));
        Await.result(written);

        assertThat(Await.result(rig.call(() -> source.refresh(LOG)))).isFalse();
    }

    private static void assertKeeps(X509Bundle expected, KeySource source) {
        assertThat(source.refresh(LOG)).isFalse();
        assertThat(source.refresh(LOG)).isFalse();
        assertThat(source.current().certificate()).isEqualTo(expected.getCertificate());
    }

    private static KeySource sourceOf(Options options) {
        return new KeySource(new Settings(options.settings()), options, TrustSettings.Purpose.CLIENT_AUTH);
    }

    /** Gives the files one old time, so that a change cannot be told by it. */
    private static Path aged(TlsDirectory files) throws IOException {
        for (String name : List.of("cert", "key", "ca")) {
            Files.setLastModifiedTime(files.path().resolve(name), FileTime.fromMillis(1000));
        }
        return files.path();
    }
}
