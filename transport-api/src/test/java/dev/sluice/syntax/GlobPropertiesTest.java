package dev.sluice.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

class GlobPropertiesTest {
    private static final String SALT_SHAKER = "\ud83e\uddc2";

    /** A piece of a pattern, a regular expression that means the same, and a text that both match. */
    record Piece(String glob, String regex, String sample) {}

    @Property(seed = "1", tries = 1_500)
    @StatisticsReport(onFailureOnly = true)
    void aPatternMeansWhatItsRegularExpressionMeans(
            @ForAll("pieces") List<Piece> pieces, @ForAll("texts") String text, @ForAll boolean nearMiss) {
        Glob glob = Glob.compile(pieces.stream().map(Piece::glob).collect(joining()));
        String sample = pieces.stream().map(Piece::sample).collect(joining());
        String tag = nearMiss ? sample + text : text;
        boolean expected = tag.matches(pieces.stream().map(Piece::regex).collect(joining()));

        assertThat(glob.matches(sample)).isTrue();
        assertThat(glob.matches(tag)).isEqualTo(expected);
        Statistics.collect(expected);
        Statistics.coverage(seen -> {
            seen.check(true).percentage(share -> share > 5);
            seen.check(false).percentage(share -> share > 5);
        });
    }

    @Property(seed = "2", tries = 500)
    void quotedTextMatchesOnlyItself(@ForAll("texts") String text, @ForAll("texts") String other) {
        Glob glob = Glob.compile(Glob.quote(text));
        assertThat(glob.matches(text)).isTrue();
        assertThat(glob.matches(other)).isEqualTo(other.equals(text));
    }

    @Property(seed = "3", tries = 500)
    void bytesPastTheLengthAreIgnored(@ForAll("texts") String pattern, @ForAll("texts") String tag) {
        Glob glob = Glob.compile(pattern);
        assertThat(glob.matches((tag + pattern).getBytes(UTF_8), tag.getBytes(UTF_8).length))
                .isEqualTo(glob.matches(tag));
    }

    @Provide
    Arbitrary<List<Piece>> pieces() {
        return Arbitraries.of(
                        new Piece("*", ".*", ""),
                        new Piece("*", ".*", "a/é"),
                        new Piece("?", ".", SALT_SHAKER),
                        new Piece("a", "a", "a"),
                        new Piece("/", "/", "/"),
                        new Piece("€", "€", "€"),
                        new Piece("\\", "\\\\", "\\"),
                        new Piece("[*]", "\\*", "*"),
                        new Piece("[a-é]", "[a-é]", "b"),
                        new Piece("[!a€]", "[^a€]", "é"),
                        new Piece("[]" + SALT_SHAKER + "-]", "[\\]" + SALT_SHAKER + "\\-]", SALT_SHAKER))
                .list()
                .ofMaxSize(6);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of("a", "b", "/", "*", "?", "[", "]", "!", "-", "\\", "$", "é", "€", SALT_SHAKER)
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }
}
