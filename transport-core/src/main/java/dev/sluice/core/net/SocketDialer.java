package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.core.client.Dialer;
import dev.sluice.core.io.Link;
import dev.sluice.core.io.Loop;
import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes one connection's attempts, keeping whatever may block off the loop. It belongs to that connection's loop. */
final class SocketDialer implements Dialer {
    /** A connection that ends this soon counts against its address. */
    private static final long AT_ONCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Sockets sockets;
    private final Connector connector;
    private final AddressRanking ranking;
    private final Duration timeout;
    private boolean dialled;
    private @Nullable DialAttempt attempt;
    private long upSinceNanos;

    SocketDialer(Sockets sockets, Connector connector, AddressRanking ranking, Duration timeout) {
        this.sockets = sockets;
        this.connector = connector;
        this.ranking = ranking;
        this.timeout = timeout;
    }

    @Override
    public void dial(Loop owner, Function<Link, Link.Receiver> onConnected, Consumer<SluiceException> onFailed) {
        NettyLoop loop = (NettyLoop) owner;
        Consumer<SluiceException> fail = failure -> {
            attempt = null;
            if (connector.triesAnotherWay(failure)) {
                dial(owner, onConnected, onFailed);
            } else {
                onFailed.accept(failure);
            }
        };
        Consumer<Throwable> explain = cause -> loop.workers.execute(() -> loop.guard(() -> {
            SluiceException failure = connector.explainFailure(cause);
            loop.execute(() -> fail.accept(failure));
        }));
        var next = new DialAttempt(
                loop,
                address -> new OutgoingSocket(loop, sockets, connector, address, timeout),
                new DialAttempt.Outcome(onConnected, fail, explain),
                timeout,
                !dialled);
        dialled = true;
        attempt = next;
        loop.workers.execute(() -> loop.guard(() -> {
            try {
                List<SocketAddress> addresses = connector.resolve(sockets.io());
                loop.execute(() -> next.start(ranking.order(addresses)));
            } catch (IOException | RuntimeException e) {
                explain.accept(e);
            }
        }));
    }

    @Override
    public void onUp() {
        if (attempt != null) {
            ranking.onUp(this, attempt.succeed());
            upSinceNanos = System.nanoTime();
            attempt = null;
        }
    }

    @Override
    public boolean failOver(SluiceException cause) {
        if (attempt != null) {
            attempt.failOver(cause);
            return true;
        }
        ranking.onDown(this, System.nanoTime() - upSinceNanos < AT_ONCE_NANOS);
        return false;
    }
}
