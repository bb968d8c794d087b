/** What every {@code Bus} needs, whatever its transport. Only {@code dev.sluice.client} is for others to use. */
module dev.sluice.client {
    requires transitive dev.sluice;
    requires java.naming;
    requires org.slf4j;

    exports dev.sluice.client;
    exports dev.sluice.consumer to
            dev.sluice.core;
    exports dev.sluice.runtime to
            dev.sluice.core,
            dev.sluice.nats,
            dev.sluice.salt,
            dev.sluice.tcp,
            dev.sluice.unix;
    exports dev.sluice.tls to
            dev.sluice.nats,
            dev.sluice.tcp;
}
