package dev.sluice.salt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SocketDirectoryTest {
    private static final String WEB01 = "minion_event_1f94fe445b";
    private static final String OTHER = "minion_event_0123456789";

    @TempDir
    Path directory;

    @Test
    void takesTheMasterUnlessAMinionIsNamed() throws IOException {
        create("master_event", WEB01, OTHER);

        assertThat(new SocketDirectory(directory, null).socket("pull")).hasFileName("master_event_pull.ipc");
        assertThat(new SocketDirectory(directory, "web01").socket("pub")).hasFileName(WEB01 + "_pub.ipc");
    }

    @Test
    void staysWithTheOnlyMinionWhenOthersAppear() throws IOException {
        create(WEB01);
        var sockets = new SocketDirectory(directory, null);
        assertThat(sockets.socket("pub")).hasFileName(WEB01 + "_pub.ipc");

        create("master_event", OTHER);
        assertThat(sockets.socket("pull")).hasFileName(WEB01 + "_pull.ipc");
    }

    @Test
    void findsAMinionWithAnotherHashType() throws IOException {
        create(OTHER, "minion_event_2f527604e1");

        assertThat(new SocketDirectory(directory, "web01").socket("pub"))
                .hasFileName("minion_event_2f527604e1_pub.ipc");
    }

    @Test
    void eachWayToFindNoBusHasItsOwnMessage() throws IOException {
        assertFails(directory.resolve("absent"), null, "does not exist");
        assertFails(directory, null, "start Salt, or name its sock_dir");
        create(WEB01, OTHER);
        assertFails(directory, null, "2 minions (" + OTHER + ", " + WEB01 + "); pick one");
        assertFails(directory, "db01", "no sockets of the minion \"db01\"");
        assertFails(directory.resolve(WEB01 + "_pub.ipc"), null, "is not a directory");
    }

    private static void assertFails(Path path, String id, String message) {
        assertThatThrownBy(() -> new SocketDirectory(path, id).socket("pub")).hasMessageContaining(message);
    }

    private void create(String... buses) throws IOException {
        for (String bus : buses) {
            Files.createFile(directory.resolve(bus + "_pub.ipc"));
            Files.createFile(directory.resolve(bus + "_pull.ipc"));
        }
    }
}
