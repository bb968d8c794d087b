package dev.sluice.bench.contender;

import dev.sluice.Payload;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Resources;
import io.nats.client.Connection;
import io.nats.client.Dispatcher;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Core NATS over loopback TCP, with every limit that would drop an event or a client set beyond the window. */
final class NatsContender implements Contender {
    private static final String CONFIGURATION = """
            listen: "127.0.0.1:-1"
            max_payload: 2MB
            max_pending: 1GB
            write_deadline: "60s"
            """;

    private final Resources owner;
    private final Options options;
    private final Connection publisher;

    NatsContender(Resources owner, String program) throws IOException, InterruptedException {
        this(owner, startServer(owner, program, ""));
    }

    private NatsContender(Resources owner, Options options) throws IOException, InterruptedException {
        this.owner = owner;
        this.options = options;
        publisher = owner.add(Nats.connect(options));
    }

    /** Starts a server with more lines of configuration, and returns its clients' options. */
    static Options startServer(Resources owner, String program, String more) throws IOException, InterruptedException {
        Path configuration = Files.writeString(owner.directory().resolve("nats.conf"), CONFIGURATION + more);
        Child server = Child.program(owner, "nats-server", List.of(program, "-c", configuration.toString()));
        String endpoint = server.after("Listening for client connections on ");
        server.after("Server is ready");
        return Options.builder()
                .server("nats://" + endpoint)
                .connectionTimeout(Child.PATIENCE)
                .noReconnect()
                .subjectValidationType(Options.SubjectValidationType.None)
                .bufferSize(256 * 1024)
                .maxMessagesInOutgoingQueue(Integer.MAX_VALUE / 2)
                .build();
    }

    @Override
    public void subscribe(String family, Receiver receiver) throws Exception {
        Connection connection = owner.add(Nats.connect(options));
        Dispatcher dispatcher = connection.createDispatcher(
                message -> receiver.onEvent(message.getSubject(), Payload.wrap(message.getData())));
        dispatcher.setPendingLimits(0, 0);
        dispatcher.subscribe(family + ".>");
        connection.flush(Child.PATIENCE);
    }

    @Override
    public void publish(String tag, byte[] payload) {
        publisher.publish(tag, payload);
    }

    @Override
    public void serveEchoes(String family, Consumer<String> tagReader) throws Exception {
        Connection connection = owner.add(Nats.connect(options));
        connection
                .createDispatcher(request -> {
                    tagReader.accept(request.getSubject());
                    connection.publish(request.getReplyTo(), request.getData());
                })
                .subscribe(family + ".>");
        connection.flush(Child.PATIENCE);
    }

    @Override
    public Payload request(String tag, byte[] payload) throws InterruptedException {
        return Payload.wrap(
                Objects.requireNonNull(publisher.request(tag, payload, Child.PATIENCE), "NATS gave no reply")
                        .getData());
    }

    @Override
    public char separator() {
        return '.';
    }

    @Override
    public Contender anotherPublisher() throws IOException, InterruptedException {
        return new NatsContender(owner, options);
    }
}
