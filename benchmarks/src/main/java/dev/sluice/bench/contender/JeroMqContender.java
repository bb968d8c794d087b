package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Payload;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/**
 * JeroMQ over loopback TCP: PUSH to the hub, SUB from it. A small payload shares the tag's frame, which halves the
 * frames, and a large one has its own, which spares a copy. A family's name alone is a probe.
 */
final class JeroMqContender implements Contender {
    private static final int LARGEST_JOINED = 4096;

    private final Resources owner;
    private final ZMQ.Context context;
    private final ZMQ.Socket push;
    private final String pullEndpoint;
    private final String pubEndpoint;

    JeroMqContender(Resources owner) throws IOException, InterruptedException {
        this(owner, Jvm.forHub().start(owner, "hub", JeroMqHub.class, List.of()));
    }

    private JeroMqContender(Resources owner, Child hub) throws IOException, InterruptedException {
        this(owner, hub.answer(Child.PATIENCE), hub.answer(Child.PATIENCE));
    }

    private JeroMqContender(Resources owner, String pullEndpoint, String pubEndpoint) {
        this.owner = owner;
        this.pullEndpoint = pullEndpoint;
        this.pubEndpoint = pubEndpoint;
        context = owner.add(ZMQ.context(1));
        push = owner.add(JeroMqHub.socket(context, SocketType.PUSH));
        push.connect(pullEndpoint);
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws IOException, InterruptedException {
        byte[] prefix = (family + "/").getBytes(UTF_8);
        var live = new CountDownLatch(1);
        Daemon.start("jeromq-subscriber", () -> receive(prefix, receiver, live));
        long deadline = System.nanoTime() + Child.PATIENCE.toNanos();
        do {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("no probe reached a new JeroMQ subscriber");
            }
            push.send(prefix, 0);
        } while (!live.await(5, TimeUnit.MILLISECONDS));
    }

    @Override
    public void publish(String tag, byte[] payload) {
        if (payload.length > LARGEST_JOINED) {
            push.send(tag.getBytes(UTF_8), ZMQ.SNDMORE);
            push.send(payload, 0);
        } else {
            push.send(Joined.of(tag, payload), 0);
        }
    }

    @Override
    public Contender anotherPublisher() {
        return new JeroMqContender(owner, pullEndpoint, pubEndpoint);
    }

    private void receive(byte[] prefix, Receiver receiver, CountDownLatch live) {
        try (ZMQ.Socket sub = JeroMqHub.socket(context, SocketType.SUB)) {
            sub.subscribe(prefix);
            sub.connect(pubEndpoint);
            while (true) {
                byte[] frame = sub.recv(0);
                if (frame.length > Tags.LENGTH) {
                    receiver.onEvent(Joined.tag(frame), Joined.payload(frame));
                } else if (sub.hasReceiveMore()) {
                    receiver.onEvent(Joined.tag(frame), Payload.wrap(sub.recv(0)));
                } else {
                    live.countDown();
                }
            }
        } catch (ZMQException e) {
            receiver.onFailure(e.toString());
        }
    }
}
