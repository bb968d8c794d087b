package dev.sluice.core.net;

import dev.sluice.SluiceException;
import java.util.List;

/** Names the cause when the application's build has forced an older Netty on us. It touches no Netty class itself. */
public final class NettyCheck {
    private NettyCheck() {}

    /** Throws unless Netty is 4.2 or later. */
    public static void require() {
        for (String name :
                List.of("io.netty.channel.IoHandler", "io.netty.util.concurrent.Ticker", "io.netty.buffer.ByteBuf")) {
            try {
                Class.forName(name, false, NettyCheck.class.getClassLoader());
            } catch (ClassNotFoundException | LinkageError e) {
                throw new SluiceException(
                        SluiceException.Reason.UNSUPPORTED,
                        "Sluice needs Netty 4.2, but the application has Netty 4.1 or none (" + name
                                + " is missing); depend on dev.sluice:transport-shaded instead, which has its own Netty,"
                                + " or import io.netty:netty-bom 4.2 before any other BOM",
                        e);
            }
        }
    }
}
