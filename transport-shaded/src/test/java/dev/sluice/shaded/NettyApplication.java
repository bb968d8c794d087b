package dev.sluice.shaded;

import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.util.Version;
import java.util.concurrent.TimeUnit;

/** Runs {@link Application} while it has an epoll loop of its own, and then prints its Netty's version from that loop. */
public final class NettyApplication {
    private NettyApplication() {}

    @SuppressWarnings("deprecation") // Netty 4.1 has no other way to make the loop.
    public static void main(String[] args) throws Exception {
        var own = new EpollEventLoopGroup(1);
        try {
            Application.main(args);
            System.out.println(
                    own.submit(() -> Version.identify().get("netty-common").artifactVersion())
                            .get());
        } finally {
            own.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
        }
    }
}
