package dev.sluice.nats;

import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Inbox;
import dev.sluice.Options;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.contract.nats.NatsServer;
import dev.sluice.contract.nats.NeedsNatsServer;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.JetStreamManagement;
import io.nats.client.Nats;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** What the tests that configure their own server share. */
@NeedsNatsServer
abstract class WithServer implements OnNats {
    Rig rig;
    NatsServer server;

    @BeforeEach
    void prepare(Rig given) {
        rig = given;
        server = new NatsServer(rig.directory(), URI.create(rig.address()).getPort());
        rig.closeLater(server);
    }

    /** The rig kills the server before it closes the clients, which then have nothing to wait for. */
    @Override
    public Options clientOptions() {
        return Options.defaults().with("closeTimeout", "500ms");
    }

    /** A client that knows nothing of Sluice. */
    Connection plainClient() throws IOException, InterruptedException {
        return rig.closeLater(Nats.connect(io.nats.client.Options.builder()
                .server(server.address())
                .connectionTimeout(Await.PATIENCE)
                .noReconnect()
                .errorListener(new ErrorListener() {})
                .build()));
    }

    JetStreamManagement admin() throws IOException, InterruptedException {
        return plainClient().jetStreamManagement();
    }

    String file(String text) throws IOException {
        return Files.writeString(rig.directory().resolve("secret.txt"), text).toString();
    }

    static String permissions(String lines) {
        return "authorization { users: [{user: a, password: a, permissions: {" + lines + "}}] }\nno_auth_user: a";
    }

    static void publish(Bus bus, String tag, int from, int to, int size) {
        IntStream.range(from, to).forEach(i -> bus.publish(tag, Payloads.sized(i, size)));
        bus.flush();
    }

    static Delivery next(Inbox inbox) {
        return Objects.requireNonNull(inbox.poll(Await.PATIENCE), "gave up waiting for a delivery");
    }

    static long nextNumber(Inbox inbox) {
        return Payloads.numberOf(Await.event(inbox));
    }
}
