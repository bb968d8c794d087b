package dev.sluice.core.net;

import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.core.io.Alarm;
import dev.sluice.core.io.Link;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a name's addresses, until one completes the handshake. Connects overlap, as in RFC 8305, but only one
 * socket at a time is in the handshake, so a hub never sees the same connection twice. It belongs to its loop.
 */
final class DialAttempt {
    private static final long STAGGER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final NettyLoop loop;
    private final Function<SocketAddress, OutgoingSocket> newSocket;
    private final Outcome outcome;
    private final long deadlineNanos;
    private final boolean first;
    private final Alarm nextAddress;
    private final Alarm lastCall;
    private final Deque<SocketAddress> untried = new ArrayDeque<>();
    private final List<OutgoingSocket> connecting = new ArrayList<>();
    private @Nullable OutgoingSocket inHandshake;

    /** A connected socket that waits for the silent one before it to close. */
    private @Nullable OutgoingSocket successor;

    private @Nullable Throwable connectFailure;
    private @Nullable SluiceException handshakeFailure;

    /** Makes an attempt. A caller waits for the first one, so that must reach a good address within the timeout. */
    DialAttempt(
            NettyLoop loop,
            Function<SocketAddress, OutgoingSocket> newSocket,
            Outcome outcome,
            Duration timeout,
            boolean first) {
        this.loop = loop;
        this.newSocket = newSocket;
        this.outcome = outcome;
        this.deadlineNanos = loop.nanoTime() + timeout.toNanos();
        this.first = first;
        this.nextAddress = new Alarm(loop, this::advance);
        this.lastCall = new Alarm(loop, this::fail);
    }

    void start(List<SocketAddress> addresses) {
        untried.addAll(addresses);
        advance();
    }

    /** Is told that the handshake is complete, and returns its address. */
    SocketAddress succeed() {
        stopConnecting();
        return Objects.requireNonNull(inHandshake).address;
    }

    /** Is told that the handshake failed. */
    void failOver(SluiceException cause) {
        inHandshake = null;
        // Any other reason says more than that nobody is there.
        if (handshakeFailure == null || handshakeFailure.reason() == Reason.UNREACHABLE) {
            handshakeFailure = cause;
        }
        OutgoingSocket next = successor;
        if (next != null) {
            loop.execute(() -> shakeHands(next));
        } else {
            advance();
        }
    }

    /** Starts on the next address, or else sees whether the attempt is over. */
    private void advance() {
        nextAddress.cancel();
        if (loop.isReleased()) {
            return;
        }
        if (!untried.isEmpty()) {
            nextAddress.ensure(STAGGER_NANOS);
            connect(untried.remove());
        } else if (inHandshake == null && connecting.isEmpty()) {
            fail();
        } else if (inHandshake == null && handshakeFailure != null) {
            // An address that does not answer must not hide from the caller what another has said.
            lastCall.ensure(halfOfTimeLeft());
        }
    }

    private void connect(SocketAddress address) {
        OutgoingSocket socket;
        try {
            socket = newSocket.apply(address);
        } catch (RuntimeException outOfDescriptors) {
            onConnectFailed(outOfDescriptors);
            return;
        }
        connecting.add(socket);
        socket.connect(() -> onConnected(socket), cause -> {
            if (connecting.remove(socket)) {
                onConnectFailed(cause);
            }
        });
    }

    private void onConnectFailed(Throwable cause) {
        connectFailure = connectFailure == null ? cause : connectFailure;
        advance();
    }

    private void onConnected(OutgoingSocket socket) {
        connecting.remove(socket);
        connecting.forEach(slower -> untried.add(slower.address));
        stopConnecting();
        if (inHandshake == null) {
            shakeHands(socket);
        } else {
            successor = socket;
            inHandshake.close();
        }
    }

    /** A silent peer is left only once another address has connected, since it may merely be slow. */
    private void shakeHands(OutgoingSocket socket) {
        successor = null;
        inHandshake = socket;
        if (first && !untried.isEmpty()) {
            nextAddress.ensure(halfOfTimeLeft());
        }
        socket.open(outcome.onConnected);
    }

    private void fail() {
        stopConnecting();
        if (handshakeFailure != null) {
            outcome.onHandshakeFailed.accept(handshakeFailure);
        } else {
            outcome.onConnectFailed.accept(Objects.requireNonNull(connectFailure));
        }
    }

    private void stopConnecting() {
        nextAddress.cancel();
        lastCall.cancel();
        List<OutgoingSocket> losers = List.copyOf(connecting);
        connecting.clear();
        losers.forEach(OutgoingSocket::close);
    }

    private long halfOfTimeLeft() {
        return Math.max(STAGGER_NANOS, (deadlineNanos - loop.nanoTime()) / 2);
    }

    /**
     * Whom an attempt tells.
     *
     * @param onConnected is called for each socket that enters the handshake
     */
    record Outcome(
            Function<Link, Link.Receiver> onConnected,
            Consumer<SluiceException> onHandshakeFailed,
            Consumer<Throwable> onConnectFailed) {}
}
