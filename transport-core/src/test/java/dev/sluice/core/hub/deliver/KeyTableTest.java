package dev.sluice.core.hub.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.syntax.Glob;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTableTest {
    private static final List<String> LITERALS =
            List.of("a", "b", "/", "/", "job", "a-long-agent-name", "é", "😀", "]", "[", "!");
    private static final List<String> WILDCARDS = List.of("*", "*", "?", "[ab]", "[!a]", "[]]", "[/]", "[😀]");

    private final KeyTable<Glob> table = new KeyTable<>(42);

    @Test
    void everyPatternThatMatchesATagIsFoundWhateverWasAddedAndRemoved() {
        var random = new Random(1);
        var slots = new LinkedHashMap<Glob, KeyTable.Slot<Glob>>();
        int matches = 0;
        for (int round = 0; round < 3_000; round++) {
            Glob pattern = Glob.compile(text(random, true));
            slots.put(pattern, table.add(IndexKey.of(pattern), pattern));
            if (slots.size() > 300) {
                table.remove(slots.remove(List.copyOf(slots.keySet()).get(random.nextInt(slots.size()))));
            }
            String tag = text(random, false);
            List<Glob> matching =
                    slots.keySet().stream().filter(each -> each.matches(tag)).toList();
            matches += matching.size();
            assertThat(candidates(tag)).as(tag).containsAll(matching).isSubsetOf(slots.keySet());
        }
        assertThat(matches).isGreaterThan(10_000);
    }

    @ParameterizedTest
    @CsvSource({
        "job/*/run/web%d, job/7/run/web77",
        "*/ret/web%d, job/7/ret/web77",
        "job/*/ret/web%d/*, job/7/ret/web77/progress",
        "web%d/*/ret, web77/7/ret",
        "job/%d/ret/*, job/77/ret/db",
        "*.web%d, load.web77"
    })
    void aTagFindsOnlyAFewOfAFleetsPatterns(String shape, String tag) {
        for (int agent = 0; agent < 10_000; agent++) {
            Glob pattern = Glob.compile(shape.formatted(agent));
            table.add(IndexKey.of(pattern), pattern);
        }

        assertThat(candidates(tag)).hasSizeLessThan(4).map(Glob::toString).contains(shape.formatted(77));
        assertThat(candidates(tag.replace("77", "none"))).hasSizeLessThan(2);
    }

    private Set<Glob> candidates(String tag) {
        byte[] bytes = tag.getBytes(StandardCharsets.UTF_8);
        byte[] padded = Arrays.copyOf(bytes, bytes.length + Long.BYTES);
        Arrays.fill(padded, bytes.length, padded.length, (byte) 'x');
        var found = new HashSet<Glob>();
        table.visit(padded, bytes.length, found::add);
        return found;
    }

    private static String text(Random random, boolean wildcards) {
        var text = new StringBuilder();
        for (int pieces = 1 + random.nextInt(5); pieces > 0; pieces--) {
            List<String> choices = wildcards && random.nextInt(3) == 0 ? WILDCARDS : LITERALS;
            text.append(choices.get(random.nextInt(choices.size())));
        }
        return text.toString();
    }
}
