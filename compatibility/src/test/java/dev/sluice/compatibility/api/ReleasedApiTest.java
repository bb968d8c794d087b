package dev.sluice.compatibility.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ReleasedApiTest {
    @Test
    void codeWrittenForTheReleaseStillCompilesAndLinks() throws Exception {
        List<String> released = Files.readAllLines(ApiRecorder.FILE);
        List<String> types = released.stream()
                .map(line -> line.substring(0, line.indexOf(' ')))
                .distinct()
                .toList();
        assertThat(types).contains("dev.sluice.Bus", "dev.sluice.syntax.Glob", "dev.sluice.contract.BusContract");

        var today = new TreeSet<String>();
        for (String type : types) {
            today.addAll(ApiRecorder.describe(Class.forName(type)));
        }

        assertThat(Signatures.breaks(released, today))
                .as("breaks of the released API")
                .isEmpty();
    }
}
