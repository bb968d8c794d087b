/** The engine. It is no API: only Sluice's own transports may use it, and it changes freely. */
module dev.sluice.core {
    requires transitive dev.sluice;
    requires transitive dev.sluice.client;
    requires transitive io.netty.transport;
    requires io.netty.buffer;
    requires io.netty.common;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.classes.kqueue;
    requires io.netty.transport.unix.common;
    requires org.agrona;
    requires org.slf4j;

    // Nothing refers to the native libraries' modules, so without these lines the module path would leave them out.
    requires io.netty.transport.epoll.linux.x86_64;
    requires io.netty.transport.epoll.linux.aarch_64;
    requires io.netty.transport.kqueue.osx.x86_64;
    requires io.netty.transport.kqueue.osx.aarch_64;

    exports dev.sluice.core.client to
            dev.sluice.salt;
    exports dev.sluice.core.inspect to
            dev.sluice.cli;
    exports dev.sluice.core.io to
            dev.sluice.salt,
            dev.sluice.tcp,
            dev.sluice.unix;
    exports dev.sluice.core.net to
            dev.sluice.salt,
            dev.sluice.tcp,
            dev.sluice.unix;
    exports dev.sluice.core.wire to
            dev.sluice.salt,
            dev.sluice.tcp,
            dev.sluice.unix;
}
