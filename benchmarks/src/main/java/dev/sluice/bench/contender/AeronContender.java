package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Daemon;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.ImageFragmentAssembler;
import io.aeron.Publication;
import io.aeron.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/** The limit without sockets or a hub: Aeron IPC through shared memory, with subscribers that poll. */
final class AeronContender implements Contender {
    private static final String CHANNEL = "aeron:ipc?term-length=16m|mtu=65504";
    private static final int STREAM = 1;
    private static final int FRAGMENTS_PER_POLL = 256;

    private final Resources owner;
    private final Aeron aeron;
    private final ExclusivePublication publication;
    private final UnsafeBuffer head = new UnsafeBuffer();
    private final UnsafeBuffer body = new UnsafeBuffer();
    private final IdleStrategy backPressure = idleStrategy();
    private volatile boolean closed;

    AeronContender(Resources owner) throws IOException, InterruptedException {
        this.owner = owner;
        Path memory = Path.of("/dev/shm");
        Path directory = Files.isDirectory(memory) ? owner.directory(memory) : owner.directory();
        Child driver = Jvm.forHub()
                .with(AeronDriver.JVM_FLAGS)
                .start(owner, "driver", AeronDriver.class, List.of(directory + "/aeron"));
        aeron = owner.add(Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(driver.answer(Child.PATIENCE))
                .driverTimeoutMs(Child.PATIENCE.toMillis())));
        publication = aeron.addExclusivePublication(CHANNEL, STREAM);
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws IOException {
        Subscription subscription = aeron.addSubscription(CHANNEL, STREAM);
        long deadline = System.nanoTime() + Child.PATIENCE.toNanos();
        while (!subscription.isConnected()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("an Aeron subscription did not connect");
            }
            backPressure.idle();
        }
        Future<?> poller = Daemon.submit("aeron-subscriber", () -> poll(subscription, receiver));
        owner.onClose(() -> {
            closed = true; // Polling must stop before the client unmaps the memory.
            poller.get(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        });
    }

    @Override
    public void publish(String tag, byte[] payload) throws IOException {
        head.wrap(tag.getBytes(UTF_8));
        body.wrap(payload);
        backPressure.reset();
        long result;
        while ((result = publication.offer(head, 0, Tags.LENGTH, body, 0, payload.length)) < 0) {
            if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
                throw new IOException("Aeron refused an event: " + Publication.errorString(result));
            }
            backPressure.idle();
        }
    }

    private void poll(Subscription subscription, Receiver receiver) {
        var assembler = new ImageFragmentAssembler((buffer, offset, length, header) -> {
            byte[] event = new byte[length];
            buffer.getBytes(offset, event);
            receiver.onEvent(Joined.tag(event), Joined.payload(event));
        });
        IdleStrategy idle = idleStrategy();
        while (!closed) {
            idle.idle(subscription.poll(assembler, FRAGMENTS_PER_POLL));
        }
    }

    /** Yields for long enough to catch the next event in flight, and sleeps while another contender has its turn. */
    private static IdleStrategy idleStrategy() {
        return new BackoffIdleStrategy(20, 2_000, 1_000, TimeUnit.MILLISECONDS.toNanos(10));
    }
}
