/** The {@code unix:} transport. */
module dev.sluice.unix {
    requires transitive dev.sluice;
    requires dev.sluice.core;
    requires io.netty.common;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.classes.kqueue;
    requires io.netty.transport.unix.common;
    requires jdk.net;
    requires org.slf4j;

    provides dev.sluice.Transport with
            dev.sluice.unix.UnixTransport;
}
