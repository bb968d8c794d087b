/** The {@code salt:} transport. */
module dev.sluice.salt {
    requires transitive dev.sluice;
    requires dev.sluice.core;
    requires io.netty.common;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.classes.kqueue;
    requires io.netty.transport.unix.common;

    provides dev.sluice.spi.Transport with
            dev.sluice.salt.SaltTransport;
}
