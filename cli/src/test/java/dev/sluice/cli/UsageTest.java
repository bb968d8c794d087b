package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @ParameterizedTest
    @ValueSource(strings = {"hub", "send", "tail", "gather", "bridge", "status", "store", "demo", "completion"})
    void everyCommandHasHelpWithItsOwnExamples(String command) throws Exception {
        Run help = Run.start(command, "--help").exits(0);

        assertThat(help.out.text()).containsSubsequence("Usage: sluice " + command, "Examples:", "sluice " + command);
        assertThat(help.err.text()).isEmpty();
    }

    @Test
    void noArgumentsShowTheCommandsAndExitCodesOnStderr() throws Exception {
        Run bare = Run.start().exits(2);

        assertThat(bare.err.text()).contains("gather", "Exit codes:");
        assertThat(bare.out.text()).isEmpty();
    }

    @Test
    void printsTheBuildsVersion() throws Exception {
        assertThat(Run.start("--version").exits(0).out.text()).matches("sluice \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tial unix:x                                        | The commands are hub, send, tail
            tail                                               | ADDRESS
            tail /no/scheme                                    | has no scheme
            tail ftp://x                                       | no transport serves
            tail unix:x?sndbf=1                                | unknown setting "sndbf"
            tail unix:x --timeout 5                            | written like 500ms, 2s or 1h
            tail unix:x --count -1                             | must be 0 or more
            tail unix:x --since yesterday                      | like 90s or 2h
            tail unix:x --since 2026-03-02T09:15:00            | with its time zone
            tail unix:x --since 2h --from start                | give only one
            send unix:x                                        | either a TAG or --lines
            send unix:x a --lines f                            | either a TAG or --lines
            send unix:x --lines /no/such/file                  | cannot read /no/such/file
            send unix:x a [1]                                  | must be a JSON object
            send unix:x a -                                    | the JSON is empty
            send unix:x caf\uFFFD                              | LC_ALL=C.UTF-8
            gather unix:x a --replies r/{name}                 | either --agents or --count
            gather unix:x a --replies r/* --count 1            | {name}
            hub unix:x --allow-publish root *                  | user:NAME
            hub unix:x --allow-publish user:root               | --allow-publish
            """)
    void aMistakeGetsAMessageAndCodeTwo(String command, String message) throws Exception {
        Run run = Run.start(command.split(" ")).exits(2);

        assertThat(run.err.text()).startsWith("sluice: ").contains(message);
        assertThat(run.out.text()).isEmpty();
    }

    @Test
    void aMistakeIsEchoedWithoutItsControlCharacters() throws Exception {
        assertThat(Run.start("\033[2J").exits(2).err.text()).contains("\\u001b[2J");
    }
}
