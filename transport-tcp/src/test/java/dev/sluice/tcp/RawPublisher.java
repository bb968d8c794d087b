package dev.sluice.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** A pull connection with the certificate {@code client} and always the same client id, as the protocol's page spells it. */
final class RawPublisher {
    static final int REFUSED = 0x13;
    static final int BRIDGE_GRANTED = 0x91;

    private static final int HELLO = 0x01;
    private static final int WELCOME = 0x02;
    private static final int PUBLISH = 0x10;
    private static final int ACK = 0x12;
    private static final int CLAIM_BRIDGE = 0x90;
    private static final long HEADERS_AND_BRIDGES = 0x0C;

    private final Socket socket;

    RawPublisher(Rig rig) throws IOException {
        socket = rig.closeLater(OverTls.RAW_TLS
                .orElseThrow()
                .getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), Ports.of(rig.address())));
        socket.setSoTimeout((int) Await.PATIENCE.toMillis());
    }

    /** Resumes a session of which no event is settled, or with zeros begins one. Returns the welcome from its epoch on. */
    ByteBuffer hello(long epoch, long session) throws IOException {
        send(HELLO, body -> {
            body.put("SLUICE".getBytes(UTF_8))
                    .put((byte) 1)
                    .put((byte) 1)
                    .putLong(1)
                    .putLong(2);
            body.putLong(epoch).putLong(session).putLong(0).putInt(0).putInt(0).putInt(0);
            putText(putText(body, "none"), "raw").putLong(HEADERS_AND_BRIDGES);
        });
        ByteBuffer welcome = next(WELCOME);
        return welcome.position(welcome.position() + "SLUICE".length() + 1);
    }

    void publish(String tag, byte[] payload) throws IOException {
        send(PUBLISH, body -> putText(body.putInt(payload.length), tag).put(payload));
    }

    void claimBridge(String name, long holder, long generation) throws IOException {
        send(CLAIM_BRIDGE, body -> putText(body.putInt(1), name).putLong(holder).putLong(generation));
    }

    /** The body of the next frame, which must be of this type. Acknowledgements come at any time, and are passed over. */
    ByteBuffer next(int type) throws IOException {
        var in = new DataInputStream(socket.getInputStream());
        while (true) {
            ByteBuffer frame = ByteBuffer.wrap(in.readNBytes(in.readInt()));
            int given = Byte.toUnsignedInt(frame.get());
            if (given == type || given != ACK) {
                assertThat(given).as(() -> new String(frame.array(), UTF_8)).isEqualTo(type);
                return frame;
            }
        }
    }

    private void send(int type, Consumer<ByteBuffer> body) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(1 << 14).putInt(0).put((byte) type);
        body.accept(frame);
        socket.getOutputStream()
                .write(frame.putInt(0, frame.position() - Integer.BYTES).array(), 0, frame.position());
    }

    private static ByteBuffer putText(ByteBuffer body, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return body.putShort((short) bytes.length).put(bytes);
    }
}
