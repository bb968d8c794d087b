package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PatternShapeTest {
    private static final int MAX_PARTS = 4;

    private final Random random = new Random(1);
    private final List<String> tags = allTags(2 * MAX_PARTS);

    @Test
    void twoPatternsOverlapExactlyWhenSomeTagMatchesBoth() {
        for (int i = 0; i < 5_000; i++) {
            Glob plain = Glob.compile(pattern("a", "b", "*", "?"));
            Glob withSets = Glob.compile(pattern("a", "b", "*", "?", "[!a]", "[a]"));
            boolean shared = tags.stream().anyMatch(tag -> plain.matches(tag) && withSets.matches(tag));

            PatternShape one = PatternShape.of(plain.toString());
            PatternShape other = PatternShape.of(withSets.toString());

            assertThat(List.of(one.overlaps(other), other.overlaps(one)))
                    .as("%s and %s", plain, withSets)
                    .containsOnly(shared);
        }
    }

    @Test
    void aQuotedNameIsLiteralText() {
        PatternShape quoted = PatternShape.of(Glob.quote("a*[") + "/*");

        assertThat(quoted.overlaps(PatternShape.of("ab*"))).isFalse();
        assertThat(quoted.overlaps(PatternShape.of("a?[/x"))).isTrue();
    }

    @Test
    void patternsThatDoNotFitBecomeTheirCommonStart() {
        List<String> patterns = List.of("job/\u00e9/1", "job/\u00e9/2*");

        assertThat(PatternShape.widenedToFit(patterns, 19)).isEqualTo(patterns);
        assertThat(PatternShape.widenedToFit(patterns, 18)).containsExactly("job/\u00e9/*");
        assertThat(PatternShape.widenedToFit(patterns, 7)).containsExactly("job/*");
    }

    private String pattern(String... parts) {
        return random.ints(1 + random.nextInt(MAX_PARTS), 0, parts.length)
                .mapToObj(i -> parts[i])
                .collect(Collectors.joining());
    }

    private static List<String> allTags(int maxLength) {
        List<String> all = new ArrayList<>(List.of("a", "b"));
        for (int i = 0; all.get(i).length() < maxLength; i++) {
            all.add(all.get(i) + "a");
            all.add(all.get(i) + "b");
        }
        return all;
    }
}
