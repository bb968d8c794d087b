package dev.sluice.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.contender.Contenders;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("long")
class SoloTest {
    static List<String> names() {
        return Solo.NAMES;
    }

    @ParameterizedTest
    @MethodSource("names")
    void runsForAMomentAndLeavesNoProcess(String name) throws Exception {
        Contenders.missingProgram(name).ifPresent(program -> Assumptions.abort(program + " is not installed"));
        String table = Solo.run(name, new Scale(true)).toString();

        assertThat(table.lines().skip(2)).isNotEmpty().allMatch(line -> line.matches("\\|.*\\| +\\d[^|]* \\|"));
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }
}
