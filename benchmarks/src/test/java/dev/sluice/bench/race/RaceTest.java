package dev.sluice.bench.race;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.process.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaceTest {
    private static final List<Workload> WORKLOAD = Workload.named(List.of("throughput-1KiB"));

    @Test
    void anEntrantThatFailsIsNamedAndTheOthersFinish() throws Exception {
        Jvm broken = Jvm.plain().with("-Xmx1k");
        Race race = Race.run(
                WORKLOAD,
                workload -> List.of(
                        Entrant.contender("broken", "relay", broken),
                        Entrant.contender("sound", "relay", Jvm.forHub())),
                pace(Duration.ofMinutes(1)));

        assertThat(race.failures()).singleElement().asString().startsWith("throughput-1KiB: broken has exited");
        assertThat(race.rows()).extracting(Row::contender).containsExactly("sound");
    }

    @Test
    void anEntrantThatHangsIsNamedAndEnded(@TempDir Path directory) throws Exception {
        Jvm paused = Jvm.plain()
                .with("-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup -XX:PauseAtStartupFile=" + directory + "/p");
        Race race = Race.run(
                WORKLOAD, workload -> List.of(Entrant.contender("stuck", "relay", paused)), pace(Duration.ZERO));

        assertThat(race.failures()).singleElement().asString().startsWith("throughput-1KiB: stuck hangs");
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    void aRowHasTheMedianAndTheRange() {
        assertThat(Row.of("w", "c", List.of(9e6, 1.5, 20_000.0, 30_000.0), "u").withRange())
                .isEqualTo("25k (1.5-9M)");
        assertThat(Row.of("w", "c", List.of(3.0, 1234.0, 999_900.0), "u").withRange())
                .isEqualTo("1230 (3-1M)");
    }

    private static Pace pace(Duration deadline) {
        return new Pace(1, Duration.ZERO, 2, Duration.ofMillis(20), deadline);
    }
}
