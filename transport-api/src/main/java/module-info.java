/** Sluice's API, and the SPI through which it finds transports. */
module dev.sluice {
    requires static transitive org.jspecify;
    requires msgpack.core;
    requires org.slf4j;

    exports dev.sluice;
    exports dev.sluice.syntax;

    uses dev.sluice.Transport;
}
