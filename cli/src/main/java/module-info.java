/** The {@code sluice} command. It exports nothing. */
module dev.sluice.cli {
    requires com.fasterxml.jackson.core;
    requires dev.sluice;
    requires dev.sluice.core;
    requires dev.sluice.metrics;
    requires info.picocli;
    requires io.netty.buffer;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.unix.common;
    requires jdk.httpserver;
    requires jdk.unsupported;
    requires micrometer.registry.prometheus;
    requires org.slf4j;

    opens dev.sluice.cli to
            info.picocli;
}
