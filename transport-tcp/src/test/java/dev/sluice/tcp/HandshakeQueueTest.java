package dev.sluice.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Rig;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.Test;

class HandshakeQueueTest implements OverTls {
    private final HandshakeQueue queue = new HandshakeQueue(2);
    private final Queue<Runnable> threads = new ArrayDeque<>();
    private final List<String> done = new ArrayList<>();

    @Test
    void newHandshakesShareTheThreadsAndTheLatestGoesFirst() {
        for (int round = 0; round < 2; round++) {
            done.clear();
            List.of("a", "b", "c", "d").forEach(name -> step(connection(open()), name));

            assertThat(threads).hasSize(2);
            runThreads();
            assertThat(done).containsExactly("d", "c", "b", "a");
        }
    }

    @Test
    void theHandshakeThatHasComeFurthestGoesFirst() {
        Executor one = connection(open());
        Executor other = connection(open());
        step(one, "hello");
        step(one, "second hello");
        step(other, "hello");
        runThreads();
        done.clear();

        step(connection(open()), "earlier hello");
        step(one, "one's certificate");
        step(other, "other's certificate");
        step(connection(open()), "later hello");
        runThreads();

        assertThat(done).containsExactly("one's certificate", "other's certificate", "later hello", "earlier hello");
    }

    @Test
    void aWaitingStepIsDroppedWhenItsConnectionCloses() {
        Promise<Void> leaving = open();
        step(connection(open()), "a");
        step(connection(open()), "b");
        step(connection(leaving), "gone");

        assertThat(leaving.trySuccess(null)).isTrue();
        runThreads();

        assertThat(done).containsExactly("b", "a");
    }

    @Test
    void peersThatFallSilentBeforeOrAfterTheirHelloKeepNobodyOut(Rig rig) throws IOException {
        rig.hub("connectTimeout=1h");
        SSLEngine engine = rawTls().orElseThrow().createSSLEngine();
        engine.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        engine.wrap(ByteBuffer.allocate(0), hello);
        for (int i = 0; i < 40; i++) {
            for (int sent : List.of(0, 9, hello.position())) {
                Socket peer = rig.closeLater(new Socket(InetAddress.getLoopbackAddress(), Ports.of(rig.address())));
                peer.getOutputStream().write(hello.array(), 0, sent);
                if (sent == hello.position()) {
                    assertThat(peer.getInputStream().read()).isNotNegative();
                }
            }
        }

        assertThat(rig.bus().status().clients()).hasSize(1);
    }

    private Executor connection(Promise<Void> closed) {
        return queue.forConnection(closed, threads::add);
    }

    private void step(Executor connection, String name) {
        connection.execute(() -> done.add(name));
    }

    private void runThreads() {
        while (!threads.isEmpty()) {
            threads.remove().run();
        }
    }

    private static Promise<Void> open() {
        return ImmediateEventExecutor.INSTANCE.newPromise();
    }
}
