package dev.sluice.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A group under random splits, stalls, cuts, deaths and new rules: each event is handled, a dead letter or in a gap. */
class GroupSimulationTest {

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void withoutFaultsEachEventIsHandledExactlyOnceOrIsADeadLetter() {
        Seeds.run("groups", 8, seed -> {
            var run = new GroupRun(seed, Duration.ofDays(1), Duration.ofDays(1));
            run.act(run::replaceAMemberGracefully);

            assertThat(run.gaps()).isEmpty();
            assertThat(run.tags()).doesNotHaveDuplicates();
            assertThat(run.missing()).isEmpty();
            assertThat(run.deadLetters()).doesNotHaveDuplicates().allMatch(tag -> tag.endsWith(SimMember.POISON));
            assertThat(run.events())
                    .allMatch(event -> event.attempt() == (event.tag().endsWith(SimMember.FLAKY) ? 3 : 1));
            if (run.ordered) {
                assertThat(run.tags())
                        .isSubsetOf(run.published())
                        .isSortedAccordingTo(Comparator.comparing(GroupRun::numberOf));
            }
        });
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void withoutAHoldTheGapsSayExactlyWhatWasLost() {
        Seeds.run("group gaps", 8, seed -> {
            var run = new GroupRun(seed, Duration.ZERO, Duration.ofDays(1));
            run.act(run::stallAMember);

            assertThat(run.tags()).doesNotHaveDuplicates();
            assertThat(run.gaps().stream()
                            .mapToLong(gap -> gap.lost().orElseThrow())
                            .sum())
                    .isEqualTo(run.missing().size())
                    .isEqualTo(run.status().lost());
        });
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void underFaultsNothingIsLostInSilence() {
        Seeds.run("group faults", 16, seed -> {
            var run = new GroupRun(
                    seed, seed % 2 == 0 ? Duration.ofDays(1) : Duration.ofMillis(20), Duration.ofSeconds(1));
            run.act(run::disturb);

            run.checkThatGapsCoverWhatIsMissing();
        });
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void withAStoreNoCrashOfTheHubOrOfAMemberLosesAnything() {
        Seeds.run("stored groups", 8, seed -> {
            var run = new GroupRun(seed, Duration.ZERO, Duration.ofSeconds(1), "1GiB");
            run.act(run::disturbAndRestart);

            assertThat(run.gaps()).isEmpty();
            assertThat(run.missing()).isEmpty();
        });
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void whatRetentionTakesFromAGroupIsAGap() {
        Seeds.run("groups and retention", 8, seed -> {
            var run = new GroupRun(
                    seed, seed % 2 == 0 ? Duration.ofDays(1) : Duration.ZERO, Duration.ofSeconds(1), "1MiB");
            run.act(run::disturbAndRestart);

            run.checkThatGapsCoverWhatIsMissing();
        });
    }
}
