/** The {@code nats://} transport. Programs use it through {@code dev.sluice}. */
module dev.sluice.nats {
    requires transitive dev.sluice;
    requires dev.sluice.client;
    requires io.nats.jnats;

    opens dev.sluice.nats to
            io.nats.jnats;

    provides dev.sluice.Transport with
            dev.sluice.nats.NatsTransport;
}
