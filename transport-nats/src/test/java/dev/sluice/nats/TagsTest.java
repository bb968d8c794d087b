package dev.sluice.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every legal tag and pattern behaves as on {@code unix:}. */
class TagsTest extends WithServer {
    private static final List<String> PIECES = List.of(
            "/",
            "/",
            "/",
            "/",
            "a",
            "a",
            "b",
            ".",
            " ",
            ">",
            "*",
            "%",
            "%2E",
            "?",
            "[",
            "]",
            "\"",
            "'",
            "\\",
            "$",
            "\u00e9",
            "\u00a0",
            "\u2028",
            "\ufffd",
            "\ud83d\ude00");
    private static final List<String> WILDCARDS = List.of("*", "*", "?", "[a.]", "[!/]");

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomTagsAndPatternsSelectWhatTheyDoOnAHub(long seed) {
        var random = new Random(seed);
        List<String> tags = Stream.concat(
                        Stream.of("/", "/".repeat(1024), ".".repeat(1024), "%", ">", "a//b"),
                        Stream.generate(() -> tag(random)).limit(300))
                .toList();
        List<SubscribeOptions> choices = Stream.generate(
                        () -> SubscribeOptions.of(Stream.generate(() -> pattern(tags, random))
                                        .limit(random.nextInt(4) == 0 ? 2 : 1)
                                        .toArray(String[]::new))
                                .fromStart())
                .limit(100)
                .toList();
        String unix = "unix:" + rig.directory().resolve("bus");
        rig.closeLater(Hub.bind(unix));
        server.start("");

        List<List<String>> onHub = selected(rig.connect(unix, rig.clientOptions()), tags, choices);

        assertThat(onHub.stream().filter(each -> !each.isEmpty())).hasSizeGreaterThan(50);
        assertThat(selected(rig.bus(), tags, choices)).isEqualTo(onHub);
    }

    /** What each choice gets of the tags. They are published twice, so that the second round shows where the first ends. */
    private static List<List<String>> selected(Bus bus, List<String> tags, List<SubscribeOptions> choices) {
        for (int round = 0; round < 2; round++) {
            for (String tag : tags) {
                bus.publish(tag, Payloads.numbered(round));
            }
        }
        bus.flush();
        List<List<String>> selected = new ArrayList<>();
        for (SubscribeOptions choice : choices) {
            List<String> got = new ArrayList<>();
            boolean matchesAny = choice.patterns().stream().map(Glob::compile).anyMatch(glob -> tags.stream()
                    .anyMatch(glob::matches));
            try (Inbox inbox = bus.inbox(choice)) {
                for (Event event = matchesAny ? Await.event(inbox) : null;
                        event != null && Payloads.numberOf(event) == 0;
                        event = Await.event(inbox)) {
                    got.add(event.tag());
                }
            }
            selected.add(got);
        }
        return selected;
    }

    private static String tag(Random random) {
        return random.ints(1 + random.nextInt(6), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    /** One of the tags, with some of it replaced by wildcards. */
    private static String pattern(List<String> tags, Random random) {
        var pattern = new StringBuilder();
        for (int point :
                tags.get(random.nextInt(tags.size())).codePoints().limit(200).toArray()) {
            boolean wild = random.nextInt(5) == 0;
            pattern.append(
                    wild ? WILDCARDS.get(random.nextInt(WILDCARDS.size())) : Glob.quote(Character.toString(point)));
        }
        return random.nextBoolean() ? pattern + "*" : pattern.toString();
    }
}
