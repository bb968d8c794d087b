package dev.sluice.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.bench.race.Commands;
import dev.sluice.bench.race.Row;
import dev.sluice.bench.race.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentTest {
    @TempDir
    Path project;

    @TempDir
    Path output;

    private Path page;

    @BeforeEach
    void copyTheManual() throws IOException {
        page = Files.createDirectory(project.resolve("docs")).resolve("performance.md");
        for (String name : Document.PAGES) {
            Files.copy(Path.of("..", name), project.resolve(name));
        }
    }

    @Test
    void rewritesTheTablesAndTheChartAndLeavesTheTextAlone() throws IOException {
        List<String> text = textOf(page);
        compare(Workload.COMPARED);
        Files.writeString(output.resolve("tls.md"), "| costs $1 \\ |\n");

        assertThat(document()).isZero();

        assertThat(Files.readString(page).replaceAll(" +", " "))
                .contains(
                        "| throughput-128B, events/s | 777 | none | none | none | 111 |",
                        "| stored-1KiB, events/s | 777 | none |",
                        "| fanout-8 | sluice-unix | nats | 7.00 |",
                        "<!-- table: tls -->\n| costs $1 \\ |\n\n");
        assertThat(textOf(page)).isEqualTo(text);
        assertThat(project.resolve("README.md")).content().containsPattern("128 B, events/s +\\| +777 ");
        assertThat(project.resolve("docs/compare.svg")).content().contains("mixed-p99", ">777<");
    }

    @Test
    void aMissingOrPartialComparisonChangesNothing() throws IOException {
        assertThat(document()).isEqualTo(2);
        compare(Workload.named(List.of("latency")));
        assertThat(document()).isEqualTo(2);

        assertThat(page).hasSameTextualContentAs(Path.of("../docs/performance.md"));
    }

    private int document() {
        return Commands.execute(new Document(), "--from=" + output, "--project=" + project);
    }

    private void compare(List<Workload> workloads) throws IOException {
        List<Row> rows = workloads.stream()
                .flatMap(workload -> Stream.of(
                        new Row(workload.name(), "sluice-unix", 777, 700, 800, workload.unit()),
                        new Row(workload.name(), "nats", 111, 100, 120, workload.unit())))
                .toList();
        new ObjectMapper().writeValue(output.resolve("compare.json").toFile(), rows);
    }

    private static List<String> textOf(Path page) throws IOException {
        return Stream.of(Files.readString(page).split("\n\n"))
                .filter(paragraph -> !paragraph.startsWith("<!-- table: "))
                .toList();
    }
}
