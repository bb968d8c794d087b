// The test suite that every transport with a hub passes.
open module dev.sluice.contract {
    requires transitive dev.sluice;
    requires transitive org.junit.jupiter.api;
    requires transitive org.junit.jupiter.params;
    requires java.management;
    requires jdk.jdi;
    requires org.assertj.core;
    requires static io.netty.buffer;
    requires static io.netty.common;

    exports dev.sluice.contract;
    exports dev.sluice.contract.nats;
    exports dev.sluice.contract.socket;
}
