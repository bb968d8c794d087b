package dev.sluice.tcp;

import static dev.sluice.SluiceException.Reason.DENIED;
import static dev.sluice.contract.Payloads.numbered;
import static dev.sluice.tcp.Authority.FLEET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.contract.Await;
import dev.sluice.contract.Expect;
import dev.sluice.contract.Gate;
import dev.sluice.contract.Rig;
import dev.sluice.contract.socket.LogTap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;

/** Trust managers are the application's code: they may block, as on a revocation check, and may throw. */
class TrustManagerTest implements OverTls {
    @Test
    void theyRunOnWorkersForEveryConnection(Rig rig) {
        List<String> threads = new CopyOnWriteArrayList<>();
        Options noting = checking(name -> threads.add(Thread.currentThread().getName()));
        rig.bind(rig.address(), noting);
        for (int clients = 1; clients <= 2; clients++) {
            Bus bus = rig.connect(rig.address(), noting);
            bus.inbox("*");
            bus.publish("a", numbered(1));
            bus.flush();
        }

        // Two clients with two connections each, checked at both ends: no session was resumed.
        assertThat(threads).hasSize(8).allMatch(name -> name.startsWith("sluice-worker"));
    }

    @Test
    void oneThatBlocksStopsNoLoopWhenItsConnectionIsClosed(Rig rig) {
        Gate gate = rig.gate();
        Hub hub = rig.bind(rig.address(), checking(name -> {
            if (name.equals("CN=slow")) {
                gate.pass();
            }
        }));
        Bus other = rig.bus();
        Bus waitsForHub = rig.connect(rig.address(), FLEET.member("slow").with("lazy", "true"));
        gate.awaitArrival();
        // Closing a bus interrupts its workers, so this one must not heed that.
        var stubborn = new Semaphore(0);
        rig.<AutoCloseable>closeLater(() -> stubborn.release(2));
        Options blocking = checking(name -> stubborn.acquireUninterruptibly());
        Bus waitsForItself =
                rig.connect(rig.address(), blocking.with("lazy", "true").with("closeTimeout", "100ms"));
        Await.until("its trust manager runs", stubborn::hasQueuedThreads);

        waitsForHub.close();
        waitsForItself.close();
        Await.until("the hub sees both leave", () -> hub.status().disconnects().size() >= 2);

        Inbox inbox = other.inbox("*");
        other.publish("a", numbered(1));
        assertThat(Await.event(inbox).tag()).isEqualTo("a");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // The hub may hang up before the write ends.
    void aPeerCannotPileUpBytesBehindOneThatBlocks(Rig rig) throws IOException {
        Gate gate = rig.gate();
        Hub hub = rig.bind(rig.address(), checking(name -> gate.pass()));
        Socket plain = rig.closeLater(new Socket(InetAddress.getLoopbackAddress(), Ports.of(rig.address())));
        Socket eager =
                rawTls().orElseThrow().getSocketFactory().createSocket(plain, "localhost", plain.getPort(), true);

        rig.call(() -> {
            eager.getOutputStream().write(new byte[1 << 20]);
            return true;
        });

        Await.until("the hub drops the peer", () -> !hub.status().disconnects().isEmpty());
        assertThat(hub.status().disconnects().get(0).reason()).contains("262144 bytes", "handshake");
    }

    @Test
    void oneThatOutlivesItsHubLeavesNoStackTrace(Rig rig) throws InterruptedException {
        var stubborn = new Semaphore(0);
        var worker = new CompletableFuture<Thread>();
        Hub hub = rig.bind(
                rig.address(),
                checking(name -> {
                            worker.complete(Thread.currentThread());
                            stubborn.acquireUninterruptibly();
                        })
                        .with("closeTimeout", "100ms"));
        rig.bus("lazy=true");
        Thread blocked = Await.result(worker);
        var log = new LogTap(rig);

        hub.close();
        stubborn.release(2);
        blocked.join(Await.PATIENCE.toMillis());

        assertThat(blocked.isAlive()).isFalse();
        assertThat(log.text()).doesNotContain("Exception");
    }

    @Test
    void whatOneThrowsIsReported(Rig rig) {
        rig.hub();
        Options refusing = checking(name -> {
            throw new CertificateException("on the revocation list");
        });
        assertThat(Expect.failure(DENIED, () -> rig.connect(rig.address(), refusing)))
                .hasMessageContaining("on the revocation list");
    }

    @Test
    void anErrorInOneCostsOnlyThatConnection(Rig rig) {
        Hub hub = rig.bind(rig.address(), checking(name -> {
            if (name.equals("CN=unlucky")) {
                throw new NoClassDefFoundError("com/example/Revocations");
            }
        }));
        Bus other = rig.bus();
        Inbox inbox = other.inbox("*");

        assertThatThrownBy(() -> agent(rig, "unlucky")).isInstanceOf(SluiceException.class);

        Await.until("the hub names the error", () -> hub.status().disconnects().stream()
                .anyMatch(gone -> gone.reason().contains("NoClassDefFoundError: com/example/Revocations")));
        other.publish("a", numbered(1));
        assertThat(Await.event(inbox).tag()).isEqualTo("a");
    }

    private Options checking(Check check) {
        return patient(Authority.context(FLEET.issue("checker", request -> request), new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
                try {
                    check.accept(chain[0].getSubjectX500Principal().getName());
                } catch (InterruptedException e) {
                    throw new CertificateException(e);
                }
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
                checkClientTrusted(chain, type);
            }

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        }));
    }

    private interface Check {
        void accept(String subject) throws CertificateException, InterruptedException;
    }
}
