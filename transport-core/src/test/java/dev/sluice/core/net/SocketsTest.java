package dev.sluice.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.syntax.Settings;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SocketsTest {
    @Test
    void aBufferThatTheSystemRefusesIsHalvedUntilItFits() {
        assertThat(grantedUnder(3 << 20))
                .isEqualTo(Map.of(ChannelOption.SO_SNDBUF, 2 << 20, ChannelOption.SO_RCVBUF, 1 << 20));
    }

    @Test
    void aSystemThatRefusesEverySizeKeepsItsDefault() {
        assertThat(grantedUnder(0)).isEmpty();
    }

    /** Configures a channel that answers as macOS does, since Linux never refuses a size. */
    private static Map<ChannelOption<?>, Object> grantedUnder(int limit) {
        var granted = new HashMap<ChannelOption<?>, Object>();
        var refusing = new DefaultChannelConfig(new EmbeddedChannel()) {
            @Override
            public <T> boolean setOption(ChannelOption<T> option, T value) {
                if (value instanceof Integer size) {
                    if (size > limit) {
                        throw new ChannelException("setsockopt() failed: No buffer space available");
                    }
                    granted.put(option, size);
                }
                return true;
            }
        };
        new Sockets(new Settings(Map.of("io", "nio", "sndbuf", "64MiB")), 1 << 20).configure(new EmbeddedChannel() {
            @Override
            public ChannelConfig config() {
                return refusing;
            }
        });
        return granted;
    }
}
