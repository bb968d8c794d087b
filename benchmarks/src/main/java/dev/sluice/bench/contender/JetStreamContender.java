package dev.sluice.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import io.nats.client.Connection;
import io.nats.client.Dispatcher;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One JetStream stream in files, with no limit to enforce. The publisher pipelines and counts the acknowledgements, which
 * costs less than a future for each. A subscriber is a push consumer that acknowledges nothing. The tag travels in
 * the message, since a stream keeps an index entry for each subject that it has seen.
 */
final class JetStreamContender implements Contender {
    private static final String STREAM = "events";
    private static final String ACKNOWLEDGEMENTS = "ack";

    private final Resources owner;
    private final Options options;
    private final Connection publisher;
    private final Semaphore acknowledged = new Semaphore(0);
    private volatile @Nullable String refusal;
    private int unacknowledged;

    JetStreamContender(Resources owner, String program, Path disk) throws Exception {
        this.owner = owner;
        options = NatsContender.startServer(owner, program, "jetstream { store_dir: \"" + disk + "\" }\n");
        publisher = owner.add(Nats.connect(options));
        publisher
                .jetStreamManagement()
                .addStream(StreamConfiguration.builder()
                        .name(STREAM)
                        .subjects(STREAM)
                        .storageType(StorageType.File)
                        .build());
        Dispatcher dispatcher = publisher.createDispatcher(this::onAcknowledgement);
        dispatcher.setPendingLimits(0, 0);
        dispatcher.subscribe(ACKNOWLEDGEMENTS);
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws Exception {
        Connection connection = owner.add(Nats.connect(options));
        String inbox = connection.createInbox();
        Dispatcher dispatcher = connection.createDispatcher(
                message -> receiver.onEvent(Joined.tag(message.getData()), Joined.payload(message.getData())));
        dispatcher.setPendingLimits(0, 0);
        dispatcher.subscribe(inbox);
        connection
                .jetStreamManagement()
                .addOrUpdateConsumer(
                        STREAM,
                        ConsumerConfiguration.builder()
                                .deliverSubject(inbox)
                                .ackPolicy(AckPolicy.None)
                                .memStorage(true)
                                .build());
    }

    @Override
    public void publish(String tag, byte[] payload) {
        publisher.publish(STREAM, ACKNOWLEDGEMENTS, Joined.of(tag, payload));
        unacknowledged++;
    }

    @Override
    public void awaitAcknowledged() throws IOException {
        try {
            if (!acknowledged.tryAcquire(unacknowledged, Child.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new IOException(
                        "JetStream acknowledged " + acknowledged.availablePermits() + " of " + unacknowledged);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while waiting for JetStream", e);
        }
        unacknowledged = 0;
        if (refusal != null) {
            throw new IOException("JetStream refused an event: " + refusal);
        }
    }

    private void onAcknowledgement(Message message) {
        String answer = new String(message.getData(), UTF_8);
        if (!answer.startsWith("{\"stream\"")) {
            refusal = answer;
        }
        acknowledged.release();
    }
}
