package dev.sluice.compatibility.wire;

import dev.sluice.contract.Rig;
import dev.sluice.contract.TransportUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A failure names the line of the recording at which today's code departs from it. */
class RecordedWireTest implements TransportUnderTest {
    @Override
    public String freshAddress(Path directory) {
        return "unix:" + directory;
    }

    @ParameterizedTest
    @EnumSource
    void todaysHubServesTheReleasesClient(Scenario scenario, Rig rig) throws IOException {
        try (var client = new PlayedClient(scenario, rig.directory())) {
            client.play();
        }
    }

    @ParameterizedTest
    @EnumSource
    void todaysClientWorksWithTheReleasesHub(Scenario scenario, Rig rig) throws IOException {
        try (var hub = new PlayedHub(scenario, rig.directory())) {
            hub.play(rig);
        }
    }
}
