package dev.sluice.core.hub.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.hub.log.EventLog;
import dev.sluice.core.hub.log.LogReader;
import dev.sluice.core.io.Memory;
import dev.sluice.core.wire.Envelope;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TagStartTest {
    private final EventLog log =
            new EventLog(1 << 18, 0, size -> new Memory.Block(ByteBuffer.allocate(size), () -> {}));
    private final LogReader reader = new LogReader(log);

    @ParameterizedTest
    @CsvSource({
        "job/1, 4, job/2/ret, true",
        "job/1, 4, jobs/2, false",
        "job/1, 4, job/, false",
        "job/, 4, job/1, false",
        "fleet/jo/1, 8, fleet/jo/2, true",
        "fleet/jo/1, 8, Fleet/jo/1, false",
        "fleet/jobs/web/run/1, 19, fleet/jobs/web/run/2, true",
        "fleet/jobs/web/run/1, 19, Fleet/jobs/web/run/1, false",
        "fleet/jobs/web/run/1, 19, fleet/Jobs/web/run/1, false",
        "fleet/jobs/web/run/1, 19, fleet/jobs/web/run.1, false",
        "ab, 0, ac, true",
        "ab, 0, cb, false",
        "$other, 0, $sluice/dead/workers/a, false",
        "$sluice/dead/workers/a, 0, $other, false"
    })
    void coversOnlyTagsThatNoPrefixOrExactPatternCouldTellApart(
            String first, int longestPattern, String second, boolean covered) {
        var start = new TagStart();

        start.keep(load(first), longestPattern);

        assertThat(start.covers(load(second))).isEqualTo(covered);
    }

    @ParameterizedTest
    @CsvSource({"job/1/ret/web01, true", "job/1/ret/web011, false", "job/1/ret/web0, false", "Job/1/ret/web01, false"})
    void aWholeTagCoversItselfAlone(String second, boolean covered) {
        var start = new TagStart();

        start.keepWhole(load("job/1/ret/web01"));

        assertThat(start.covers(load(second))).isEqualTo(covered);
    }

    private LogReader load(String text) {
        byte[] tag = text.getBytes(UTF_8);
        Envelope.putHeader(log.page(0), 0, 0, tag.length, 0, Envelope.HEADER + tag.length, 0);
        log.page(0).put(Envelope.HEADER, tag);
        reader.load(0);
        return reader;
    }
}
