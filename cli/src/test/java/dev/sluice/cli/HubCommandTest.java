package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HubCommandTest extends HubFixture {
    @Test
    void flagsBecomeRules() throws Exception {
        String guarded = addressOf("guarded");
        try (Run strict = Run.start(
                        "hub",
                        guarded,
                        "--allow-publish",
                        "user:" + USER,
                        "of/{name}/*",
                        "--allow-publish",
                        "*",
                        "secret",
                        "--allow-subscribe",
                        "user:*",
                        "of/*",
                        "--allow-status",
                        "cert:master")
                .listening()) {
            Run tail = Run.start("tail", guarded, "--count", "1").listening();

            Run.start("send", guarded, "of/another/x").exits(1);
            Run.start("send", guarded, "secret").exits(0);
            Run.start("send", guarded, "of/" + USER + "/x").exits(0);

            assertThat(tail.exits(0).tags()).containsExactly("of/" + USER + "/x");
            assertThat(Run.start("status", guarded).exits(1).err.text()).contains("denied");
            strict.signal().exits(0);
        }
    }

    @Test
    void namesEachBoundAddressWithItsRealPort() throws Exception {
        try (Run both = Run.start("hub", addressOf("both") + "?sndbuf=8KiB", "tcp://127.0.0.1:0")) {
            both.err.await("listening on tcp:");

            assertThat(both.err.lines().get(0)).isEqualTo("listening on " + addressOf("both"));
            Run.start("send", both.err.lines().get(1).replace("listening on ", ""), "a")
                    .exits(0);
            Run tail = Run.start("tail", addressOf("both"), "--from", "start", "--count", "1");
            assertThat(tail.exits(0).json().get(0).at("/sender/proof").asText()).isEqualTo("none");
            both.signal().exits(0);
        }
    }

    @Test
    void aSecondHubNamesTheFirstAndFails() throws Exception {
        assertThat(Run.start("hub", address).exits(1).err.text())
                .contains(Long.toString(ProcessHandle.current().pid()))
                .doesNotContain("listening on");
    }
}
