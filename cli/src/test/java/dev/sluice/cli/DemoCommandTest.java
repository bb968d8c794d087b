package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.junit.jupiter.api.Test;

/** {@link ArchiveIT} runs the whole demo. */
class DemoCommandTest extends HubFixture {
    @Test
    void aMasterThatIsNotThereFailsItBeforeAnythingStarts() throws Exception {
        Run demo = Run.start("demo", "--master", addressOf("absent")).exits(1);

        assertThat(demo.out.text()).isEmpty();
        assertThat(demo.err.text()).contains("start a hub there");
    }

    @Test
    void aMasterWithoutBridgesAndGroupsIsRefusedByName() throws Exception {
        try (ServerSocketChannel salt = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            salt.bind(UnixDomainSocketAddress.of(directory.resolve("master_event_pub.ipc")));

            Run demo = Run.start("demo", "--master", "salt:" + directory).exits(1);

            assertThat(demo.out.text()).isEmpty();
            assertThat(demo.err.text()).contains("the demo needs bridges and groups");
        }
    }
}
