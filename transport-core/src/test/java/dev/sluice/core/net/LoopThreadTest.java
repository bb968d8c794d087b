package dev.sluice.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runtime.Deadline;
import io.netty.channel.Channel;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LoopThreadTest {
    private final LoopThread loop = new LoopThread(Io.NIO, "test");

    @Test
    void aLoopThatIsStoppedWhileItRunsTasksStillClosesItsChannels() {
        Channel channel = Io.NIO.newTcpChannel();
        assertThat(loop.register(channel).syncUninterruptibly().isSuccess()).isTrue();

        loop.execute(loop::stop);

        assertThat(loop.join(Deadline.after(Duration.ofSeconds(30)))).isTrue();
        assertThat(channel.isOpen()).isFalse();
    }

    @Test
    void whatNettyAsksOfALoopThatHasEndedIsDroppedWithoutAnException() {
        Channel channel = Io.NIO.newTcpChannel();
        assertThat(loop.register(channel).syncUninterruptibly().isSuccess()).isTrue();
        loop.stop();
        assertThat(loop.join(Deadline.after(Duration.ofSeconds(30)))).isTrue();

        channel.read();
        channel.pipeline().fireUserEventTriggered("late");

        assertThat(loop.tryExecute(() -> {})).isFalse();
    }
}
