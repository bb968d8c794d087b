package dev.sluice.bench.contender;

import dev.sluice.bench.process.Parent;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import zmq.Msg;

/** A process that forwards from a PULL socket to a PUB socket. A plain loop spares it the poll of {@code ZMQ.proxy}. */
final class JeroMqHub {
    private static final int HANDSHAKE_MILLIS = 500;

    private JeroMqHub() {}

    /** Answers with the two endpoints, PULL first. */
    public static void main(String[] arguments) {
        Parent.serve(() -> {
            ZMQ.Context context = ZMQ.context(1);
            ZMQ.Socket pull = socket(context, SocketType.PULL);
            ZMQ.Socket pub = socket(context, SocketType.PUB);
            pull.bind("tcp://127.0.0.1:*");
            pub.bind("tcp://127.0.0.1:*");
            Parent.answer(pull.getLastEndpoint());
            Parent.answer(pub.getLastEndpoint());
            for (Msg frame = pull.base().recv(0);
                    frame != null;
                    frame = pull.base().recv(0)) {
                pub.base().send(frame, frame.hasMore() ? ZMQ.SNDMORE : 0);
            }
        });
    }

    static ZMQ.Socket socket(ZMQ.Context context, SocketType type) {
        ZMQ.Socket socket = context.socket(type);
        socket.setHWM(0); // No limit, so PUB drops nothing. The benchmark's window bounds the queues.
        socket.setLinger(0);
        socket.setHandshakeIvl(HANDSHAKE_MILLIS); // A connect sometimes stalls until this timer retries it.
        socket.setMsgAllocationHeapThreshold(Integer.MAX_VALUE); // Else a large frame gets a new direct buffer.
        return socket;
    }
}
