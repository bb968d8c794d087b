package dev.sluice.nats;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.SluiceException;
import dev.sluice.SluiceException.Reason;
import dev.sluice.Transport;
import dev.sluice.client.Client;
import dev.sluice.client.ClientSettings;
import dev.sluice.syntax.Address;
import java.util.List;
import java.util.Set;

/** Serves {@code nats://}. Programs reach it through {@link Bus}, never directly. */
public final class NatsTransport implements Transport {
    /** For the service loader. */
    public NatsTransport() {}

    @Override
    public Set<String> schemes() {
        return Set.of("nats");
    }

    @Override
    public Bus connect(Address address, Options options) {
        NatsConfig config = NatsConfig.of(address);
        ClientSettings settings = ClientSettings.of(address.settings());
        var security = new Security(address.settings(), options);
        return Client.connect(
                config.toString(), settings, options, client -> new NatsSession(client, config, security));
    }

    @Override
    public Hub bind(List<Address> addresses, Options options) {
        throw new SluiceException(
                Reason.UNSUPPORTED,
                "the server at a nats:// address is NATS's own, so Sluice starts no hub there;"
                        + " run nats-server --jetstream, and connect clients to it");
    }
}
