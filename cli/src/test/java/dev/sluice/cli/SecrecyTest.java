package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.Bus;
import dev.sluice.Hub;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wherever a secret is typed, no message repeats it, and the message still says what to mend. */
class SecrecyTest {
    private static final String SECRET = "hunter2Xq7";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp://me:$@127.0.0.1:1             | tcp://***@127.0.0.1:1
            tls://$@127.0.0.1:1                | HOST:PORT
            tcp://me:$/x@127.0.0.1:1           | HOST:PORT
            tcp://me:$?x@127.0.0.1:1           | name=value
            tcp://me:a?$@127.0.0.1:1           | name=value
            tcp://me:$%@127.0.0.1:1            | %25
            tcp:$@127.0.0.1:1                  | HOST:PORT
            tcp://127.0.0.1:$                  | HOST:PORT
            tcp://127.0.0.1:1/$                | HOST:PORT
            tcp://127.0.0.1:1&token=$          | question mark
            tpc://me:$@127.0.0.1:1             | "tpc"
            tcp//me:$@127.0.0.1:1              | no scheme
            $:x@127.0.0.1:1                    | no transport
            $                                  | no scheme
            /no/bus?token=$                    | "/no/bus" has no scheme
            unix://me:$@/no/bus                | user info
            unix:/no/bus;password=$            | question mark
            unix:/no/bus?password=$            | unknown setting "password"
            unix:/no/bus?password=$%           | %25
            unix:/no/bus?password=$%FF         | not UTF-8
            unix:/no/bus?$                     | name=value
            unix:/no/bus?=$                    | name=value
            unix:/no/bus?$=1                   | unknown setting
            unix:/no/bus?$=1&$=2               | twice
            unix:/no/bus?io=$                  | one of auto
            unix:/no/bus?sndbuf=8KiB?token=$   | like 8192
            unix:/no/bus?closeTimeout=$        | like 500ms
            tls://127.0.0.1:1?cert=$&key=$     | cert file
            salt://me:$@127.0.0.1              | salt:
            salt://127.0.0.1:$                 | salt:
            salt:me:$@/no/bus                  | salt:
            """)
    void inAnAddress(String template, String hint) throws Exception {
        String address = template.replace("$", SECRET);
        for (Throwable failure :
                List.of(catchThrowable(() -> Bus.connect(address)), catchThrowable(() -> Hub.bind(address)))) {
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString()).doesNotContainIgnoringCase(SECRET);
        }
        assertThat(Run.start("tail", address).exits(2).err.text())
                .doesNotContainIgnoringCase(SECRET)
                .contains(hint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp://me:$@127.0.0.1:1                         | tcp://***@127.0.0.1:1
            tial unix:/no/bus?token=$                      | "tial", "unix:/no/bus"
            status unix:/no/bus $                          | Unmatched argument
            status unix:/no/bus token=$                    | Unmatched argument
            status unix:/no/bus --password=$               | --password=***
            status unix:/no/bus --password $               | --password
            status unix:/no/bus --$                        | Unknown option
            status unix:/no/bus -p$                        | Unknown option
            status unix:/no/bus --json=$                   | --json
            tail unix:/no/bus --count $                    | --count
            tail unix:/no/bus --count=$'s                  | --count
            tail unix:/no/bus --timeout $                  | like 500ms
            tail unix:/no/bus --count --from=$             | --count
            tail unix:/no/bus?token=$\uFFFD                | argument 2
            tail unix:/no/bus --since $                    | ISO instant
            tail unix:/no/bus --since 2026-03-02T09:15     | "2026-03-02T09:15"
            tail unix:/no/bus?insecure                     | "insecure"
            tail localhost                                 | "localhost" has no scheme
            tail unix:/no/bus?name=$%0A                    | no control character
            hub unix:/no/a --allow-status unix:/b?token=$  | user:NAME
            help $                                         | Unknown subcommand
            hub unix:/no/bus?pubMode=$                     | octal
            hub unix:/no/bus?pubGroup=$                    | no such group
            hub unix:/no/a?io=nio unix:/no/b?io=$          | give it once
            """)
    void inAnArgument(String template, String hint) throws Exception {
        Run run = Run.start(template.replace("$", SECRET).split(" ")).exits(2);

        assertThat(run.err.text()).doesNotContainIgnoringCase(SECRET).contains(hint);
    }
}
