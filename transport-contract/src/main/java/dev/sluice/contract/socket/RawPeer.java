package dev.sluice.contract.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** A connection to the test's hub that says whatever the test likes. It is closed after the test. */
final class RawPeer implements AutoCloseable {
    private final Rig rig;
    private final Role role;
    private final SocketChannel channel;
    private final InputStream in;
    private final OutputStream out;

    RawPeer(Rig rig, SocketTransport transport, Role role) throws IOException {
        this.rig = rig;
        this.role = role;
        this.channel = rig.closeLater(SocketChannel.open(transport.endpoint(rig.address(), role)));
        Optional<SSLContext> tls = transport.rawTls();
        if (tls.isPresent() && channel.getRemoteAddress() instanceof InetSocketAddress hub) {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            Socket secured = tls.get()
                    .getSocketFactory()
                    .createSocket(channel.socket(), hub.getHostString(), hub.getPort(), true);
            in = secured.getInputStream();
            out = secured.getOutputStream();
        } else {
            in = Channels.newInputStream(channel);
            out = Channels.newOutputStream(channel);
        }
    }

    RawPeer send(byte[] bytes) throws IOException {
        out.write(bytes);
        out.flush();
        return this;
    }

    /** Says hello, and fails unless the answer is a welcome. */
    RawPeer greet() throws IOException {
        send(Frames.hello(role, 1));
        int type = nextFrame().get();
        if (type != Frames.WELCOME) {
            throw new IOException("a frame of type " + type + " came in place of a welcome");
        }
        return this;
    }

    /** Checks that the hub says goodbye for this reason and hangs up, and returns its words. */
    String expectBye(int reason) {
        return Await.result(rig.call(() -> {
            ByteBuffer frame = nextFrame();
            while (frame.get() != Frames.BYE) {
                frame = nextFrame();
            }
            int given = frame.get();
            byte[] text = new byte[frame.getShort()];
            frame.get(text);
            String words = new String(text, UTF_8);
            assertThat(given).as(words).isEqualTo(reason);
            assertThat(in.read()).as("what follows the goodbye").isEqualTo(-1);
            return words;
        }));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private ByteBuffer nextFrame() throws IOException {
        var data = new DataInputStream(in);
        byte[] frame = new byte[data.readInt()];
        data.readFully(frame);
        return ByteBuffer.wrap(frame);
    }
}
