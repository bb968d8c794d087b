/** The {@code tcp://} and {@code tls://} transports. Programs use them through {@code dev.sluice}. */
module dev.sluice.tcp {
    requires transitive dev.sluice;
    requires dev.sluice.core;
    requires io.netty.buffer;
    requires io.netty.codec;
    requires io.netty.common;
    requires io.netty.handler;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.classes.kqueue;
    requires io.netty.transport.unix.common;
    requires org.slf4j;

    provides dev.sluice.Transport with
            dev.sluice.tcp.TcpTransport;
}
