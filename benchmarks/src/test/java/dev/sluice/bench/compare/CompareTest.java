package dev.sluice.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.race.Commands;
import dev.sluice.bench.race.Race;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Workload;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareTest {
    @Test
    void writesTheFiguresAndTheChart(@TempDir Path output) throws Exception {
        int status = Commands.execute(
                new Compare(), "--moment", "--workloads=latency", "--contenders=relay", "--output=" + output);

        assertThat(status).isZero();
        JsonNode rows =
                new ObjectMapper().readTree(output.resolve("compare.json").toFile());
        assertThat(rows.findValuesAsText("workload")).containsExactly("latency-p50", "latency-p99");
        assertThat(rows.get(0).fieldNames())
                .toIterable()
                .containsExactly("workload", "contender", "median", "min", "max", "unit");
        assertThat(rows.get(0).get("median").asDouble())
                .isPositive()
                .isLessThanOrEqualTo(rows.get(1).get("median").asDouble());
        var chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(output.resolve("compare.svg").toFile());
        assertThat(chart.getDocumentElement().getTextContent()).contains("latency-p99", "relay");
    }

    @Test
    void aWrongNameOrCountIsAUsageError() {
        for (String wrong : List.of("--workloads=speed", "--contenders=kafka", "--rounds=0")) {
            assertThat(Commands.execute(new Compare(), wrong)).isEqualTo(2);
        }
        assertThat(Commands.execute(new Compare(), "--workloads=stored", "--contenders=relay"))
                .isEqualTo(2);
    }

    @Test
    void targetsAreHeldAgainstTheBestPeerThatRan() {
        var race = new Race(
                List.of(
                        row("fanout-8", "sluice-unix", 580),
                        row("fanout-8", "jeromq", 100),
                        row("fanout-8", "nats", 200),
                        row("fanout-8", "aeron", 9000),
                        row("latency-p50", "sluice-unix", 30),
                        row("latency-p50", "sluice-direct", 19),
                        row("latency-p50", "jeromq", 80),
                        row("latency-p50", "nats", 60),
                        row("latency-p50", "redis", 20),
                        row("stored-1KiB", "sluice-unix", 160),
                        row("stored-1KiB", "jetstream", 100),
                        row("stored-1KiB", "redis-streams", 80)),
                List.of());

        String report = Report.markdown(race, Workload.COMPARED, List.of("sluice-unix"), List.of());

        assertThat(report.replaceAll(" +", " "))
                .contains(
                        "| fanout-8 | sluice-unix | nats | 2.90 | at least 3.50 | MISSED |",
                        "| latency-p50 | sluice-unix | nats | 0.50 | at most 0.60 | met |",
                        "| latency-p50 | sluice-unix | redis | 1.50 | none | |",
                        "| latency-p50 | sluice-direct | redis | 0.95 | at most 1.00 | met |",
                        "| stored-1KiB | sluice-unix | jetstream | 1.60 | at least 1.50 | met |",
                        "appendfsync everysec");
    }

    private static Row row(String workload, String contender, double median) {
        return new Row(workload, contender, median, median, median, "");
    }
}
