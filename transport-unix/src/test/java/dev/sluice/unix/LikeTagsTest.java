package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Bus;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.Rig;
import dev.sluice.syntax.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The hub searches once for a run of like tags, which must never change who gets an event. */
class LikeTagsTest implements UnixUnderTest {
    private static final String END = "z";
    private static final List<String> ENDINGS = List.of("", "*", "*", "*", "*", "*", "*", "?", "*a", "*a*");

    private final Random random = new Random(16);

    @Test
    void eachSubscriptionGetsExactlyWhatItsPatternMatches(Rig rig) {
        rig.hub();
        Bus bus = rig.bus();
        var open = new ArrayList<Watched>();
        for (int round = 0; round < 60; round++) {
            String stem = round % 20 < 10 ? "" : "job/long/";
            String pattern = stem + text(1 + random.nextInt(2)) + ENDINGS.get(random.nextInt(ENDINGS.size()));
            open.add(new Watched(Glob.compile(pattern), bus.inbox(SubscribeOptions.of(pattern, END))));
            if (open.size() > 3) {
                open.remove(0).inbox.close();
            }
            List<String> tags = Stream.generate(() -> stem + text(1 + random.nextInt(4)))
                    .limit(100)
                    .toList();

            tags.forEach(tag -> bus.publish(tag, Payloads.numbered(0)));
            bus.publish(END, Payloads.numbered(0));

            for (Watched watched : open) {
                assertThat(watched.received())
                        .as(watched.pattern.toString())
                        .isEqualTo(
                                tags.stream().filter(watched.pattern::matches).toList());
            }
        }
    }

    private String text(int length) {
        return Stream.generate(() -> random.nextInt(3) == 0 ? "b" : "a")
                .limit(length)
                .collect(Collectors.joining());
    }

    private record Watched(Glob pattern, Inbox inbox) {
        List<String> received() {
            return Stream.generate(() -> Await.event(inbox).tag())
                    .takeWhile(tag -> !tag.equals(END))
                    .toList();
        }
    }
}
