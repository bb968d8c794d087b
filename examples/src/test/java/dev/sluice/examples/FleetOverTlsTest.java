package dev.sluice.examples;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Rule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the agent and the master as the recipes say, with the manual's own certificates and rules. */
class FleetOverTlsTest {
    @TempDir
    Path directory;

    @Test
    void aJobsResultComesBackThroughTheAgentsBridge() throws Exception {
        makeCertificates();
        Path file = Files.writeString(directory.resolve("motd"), "hello");
        Options rules = Options.defaults().withRules(Rule.read(Path.of("fleet.rules")));
        try (Hub hub = Hub.bind("tls://127.0.0.1:0" + filesOf("hub"), rules)) {
            String master = hub.addresses().get(0);
            String own = "unix:" + directory.resolve("web1") + "?store=" + directory.resolve("web1-store");
            Process agent = new ProcessBuilder(Child.javaCommand(Agent.class, "web1", own, master + filesOf("web1")))
                    .redirectError(directory.resolve("agent.log").toFile())
                    .start();
            try {
                var firstLine = CompletableFuture.supplyAsync(
                        () -> agent.inputReader().lines().findFirst());
                assertThat(firstLine.get(1, MINUTES))
                        .as(Files.readString(directory.resolve("agent.log")))
                        .hasValue("web1 takes jobs");

                Child run = Child.run(
                        directory,
                        Child.javaCommand(Master.class, master + filesOf("master"), file.toString(), "web1"));

                assertThat(run.out()).as(run.err()).isEqualTo("{web1=5 bytes}\n");
            } finally {
                agent.destroyForcibly().waitFor();
            }
        }
    }

    private void makeCertificates() throws Exception {
        assumeTrue(shell("openssl version").out().matches("(?s)OpenSSL [3-9].*"), "OpenSSL 3 is not installed");
        Matcher script = Pattern.compile("(?s)## Making certificates.*?```sh\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/security.md")));
        assertThat(script.find()).isTrue();
        Child made = shell(script.group(1));
        assertThat(made.exitCode()).as(made.err()).isZero();
    }

    private Child shell(String script) throws Exception {
        return Child.run(directory, List.of("sh", "-ec", "cd \"$0\"\n" + script, directory.toString()));
    }

    private String filesOf(String name) {
        Path own = directory.resolve(name);
        return "?cert=" + own + ".pem&key=" + own + ".key&ca=" + directory.resolve("ca.pem");
    }
}
