package dev.sluice.tcp;

import dev.sluice.Sender;
import dev.sluice.SluiceException;
import dev.sluice.core.io.Peer;
import dev.sluice.core.wire.Envelope;
import dev.sluice.core.wire.Greetings;
import dev.sluice.core.wire.Wire;
import dev.sluice.syntax.Text;
import dev.sluice.tls.Certificates;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.ByteBuffer;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Stands after TLS: learns who the peer is, and puts failures into plain words. Owned by its connection's loop. */
final class HandshakeWatch extends ChannelInboundHandlerAdapter {
    private final Tls tls;
    private @Nullable X509Certificate own;
    private Peer peer = Peer.UNVERIFIED;

    HandshakeWatch(Tls tls, @Nullable X509Certificate own) {
        this.tls = tls;
        this.own = own;
    }

    static Peer peerOf(Channel channel) {
        HandshakeWatch watch = channel.pipeline().get(HandshakeWatch.class);
        return watch == null ? Peer.UNVERIFIED : watch.peer;
    }

    /** Tells the client why, through the handlers before this context, and ends the connection. */
    @SuppressWarnings("FutureReturnValueIgnored") // The connection ends whether or not the client hears of it.
    static void refuse(ChannelHandlerContext context, SluiceException reason) {
        ByteBuffer frame = ByteBuffer.allocate(Wire.MAX_CONTROL_FRAME);
        new Greetings.Bye(reason).putFrame(frame);
        context.writeAndFlush(Unpooled.wrappedBuffer(frame.flip()));
        context.fireExceptionCaught(reason);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) throws SSLPeerUnverifiedException {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            SSLSession session =
                    context.pipeline().get(TlsHandler.class).engine().getSession();
            Certificate[] shown = session.getLocalCertificates();
            own = shown == null ? null : (X509Certificate) shown[0];
            if (tls.verifiesPeers()) {
                check(
                        context,
                        Stream.of(session.getPeerCertificates())
                                .map(X509Certificate.class::cast)
                                .toList());
            }
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // An Error passed on would close the whole hub or bus, and this one may be a trust manager's, from a worker.
        boolean ofTls = cause instanceof DecoderException && !(cause.getCause() instanceof OutOfMemoryError);
        context.fireExceptionCaught(ofTls ? tls.failures().explain(cause, own) : cause);
    }

    private void check(ChannelHandlerContext context, List<X509Certificate> theirs) {
        // The JDK does not look at the dates of a certificate that is itself among the trusted ones.
        Certificates.outOfDate(theirs.get(0))
                .or(() -> tls.admit(context.channel(), theirs))
                .or(() -> tls.isHub() ? identify(theirs.get(0)) : Optional.empty())
                .ifPresent(fault -> refuse(context, tls.failures().denial(fault)));
    }

    /** Returns what is wrong with the name, if anything. A nameless client would escape every check of names. */
    private Optional<String> identify(X509Certificate theirs) {
        Optional<String> name = Certificates.name(theirs);
        if (name.isEmpty()) {
            return Optional.of(Certificates.describe(theirs) + " has no common name or DNS name; issue it with one");
        }
        try {
            Text.checkedLength("name", name.get(), Envelope.MAX_IDENTITY);
        } catch (IllegalArgumentException e) {
            return Optional.of(Certificates.describe(theirs) + " cannot be used: " + e.getMessage());
        }
        peer = new Peer(Sender.Proof.CERTIFICATE, name.get(), OptionalLong.empty());
        return Optional.empty();
    }
}
