package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/**
 * JeroMQ over loopback TCP: PUSH to the hub, SUB from it. A small payload shares the tag's frame, which halves the
 * frames, and a large one has its own, which spares a copy. A tag with no payload is a probe.
 */
final class JeroMqContender implements Contender {
    private static final byte[] TOPIC = TAG.getBytes(UTF_8);
    private static final int LARGEST_JOINED = 4096;

    private final ZMQ.Context context;
    private final ZMQ.Socket push;
    private final String pubEndpoint;

    JeroMqContender(Resources owner) throws IOException, InterruptedException {
        Child hub = Jvm.forHub().start(owner, "hub", JeroMqHub.class, List.of());
        context = owner.add(ZMQ.context(1));
        push = owner.add(JeroMqHub.socket(context, SocketType.PUSH));
        push.connect(hub.answer(Child.PATIENCE));
        pubEndpoint = hub.answer(Child.PATIENCE);
    }

    @Override
    public void subscribe(Receiver receiver) throws IOException, InterruptedException {
        var live = new CountDownLatch(1);
        Daemon.start("jeromq-subscriber", () -> receive(receiver, live));
        long deadline = System.nanoTime() + Child.PATIENCE.toNanos();
        do {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("no probe reached a new JeroMQ subscriber");
            }
            push.send(TOPIC, 0);
        } while (!live.await(5, TimeUnit.MILLISECONDS));
    }

    @Override
    public void publish(byte[] payload) {
        if (payload.length > LARGEST_JOINED) {
            push.send(TOPIC, ZMQ.SNDMORE);
            push.send(payload, 0);
        } else {
            byte[] frame = Arrays.copyOf(TOPIC, TOPIC.length + payload.length);
            System.arraycopy(payload, 0, frame, TOPIC.length, payload.length);
            push.send(frame, 0);
        }
    }

    private void receive(Receiver receiver, CountDownLatch live) {
        try (ZMQ.Socket sub = JeroMqHub.socket(context, SocketType.SUB)) {
            sub.subscribe(TOPIC);
            sub.connect(pubEndpoint);
            while (true) {
                byte[] frame = sub.recv(0);
                if (frame.length > TOPIC.length) {
                    receiver.onPayload(Payload.wrap(frame, TOPIC.length, frame.length - TOPIC.length));
                } else if (sub.hasReceiveMore()) {
                    receiver.onPayload(Payload.wrap(sub.recv(0)));
                } else {
                    live.countDown();
                }
            }
        } catch (ZMQException e) {
            receiver.onFailure(e.toString());
        }
    }
}
