package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.syntax.Glob;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The subjects are a format that other NATS clients rely on. */
class SubjectsTest {
    private final Subjects subjects = new Subjects("fleet");

    @ParameterizedTest
    @CsvSource({
        "job/1/ret,fleet.job.1.ret",
        "/a//,fleet.%.a.%.%",
        "a.b c/*>%,fleet.a%2Eb%20c.%2A%3E%25",
        "\u00e9,fleet.%C3%A9"
    })
    void aTagHasOneSubject(String tag, String subject) {
        assertThat(subjects.subjectOf(tag)).isEqualTo(subject);
        assertThat(subjects.tagOf(subject)).isEqualTo(tag);
    }

    @ParameterizedTest
    @CsvSource({
        "*,fleet.>",
        "job*,fleet.>",
        "job/1,fleet.job.1",
        "job/*/ret,fleet.job.>",
        "job/1/* job/12/a,fleet.job.>",
        "job job/*,fleet.>",
        "/*,fleet.%.>"
    })
    void theFilterIsWhatThePatternsShare(String patterns, String filter) {
        assertThat(subjects.filterOf(
                        Stream.of(patterns.split(" ", -1)).map(Glob::compile).toList()))
                .isEqualTo(filter);
    }
}
