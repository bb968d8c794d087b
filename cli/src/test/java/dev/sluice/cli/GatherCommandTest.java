package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Bus;
import dev.sluice.Gap;
import dev.sluice.Gather;
import dev.sluice.Hub;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GatherCommandTest extends HubFixture {
    @BeforeEach
    void answerAsTwoAgentsOneOfThemTwice() {
        bus.subscribe("run", job -> List.of("a", "a", "b").forEach(name -> bus.publish("ret/" + name, job.payload())));
    }

    @Test
    void printsOneReplyForEachAgent() throws Exception {
        Run gather = Run.start(
                "gather", address, "run", "{\"n\":7}", "--replies=ret/{name}", "--agents=b,a", "--timeout=1m");

        assertThat(gather.exits(0).tags()).containsExactly("ret/a", "ret/b");
        assertThat(gather.json()).allMatch(reply -> reply.at("/data/n").asInt() == 7);
        assertThat(gather.err.text()).isEmpty();
    }

    @Test
    void stopsAtTheFirstReplies() throws Exception {
        Run gather = Run.start("gather", address, "run", "--replies=ret/{name}", "--count=1", "--timeout=1m");

        assertThat(gather.exits(0).tags()).containsExactly("ret/a");
    }

    @Test
    void waitsForThoseWhoArePresent() throws Exception {
        try (Bus a = Bus.connect(address + "?name=a");
                Bus silent = Bus.connect(address + "?name=silent")) {
            Run some = Run.start("gather", address, "run", "--replies=ret/{name}", "--present=[ab]", "--timeout=1m");
            assertThat(some.exits(0).tags()).containsExactly("ret/a");

            Run all = Run.start("gather", address, "run", "--replies=ret/{name}", "--present", "--timeout=1s");
            assertThat(all.exits(3).err.text()).contains("of 3 agents answered", "missing: test, ", "silent");
        }
    }

    @Test
    void namesWhoIsMissing() throws Exception {
        Run gather = Run.start("gather", address, "run", "--replies=ret/{name}", "--agents=x,y", "--timeout=1s");

        assertThat(gather.exits(3).err.text()).contains("0 of 2 agents answered within 1s; missing: x, y");
    }

    @Test
    void gapsFollowTheRepliesAndCountWhatWasLost() throws Exception {
        var blocked = new BlockedOutput();
        Run gather = Run.withOutput(
                blocked, "gather", address + "?hold=0", "run", "--replies=ret/{name}", "--agents=a,z", "--timeout=1m");
        blocked.awaitWriter();

        for (int i = 0; i < 10; i++) {
            bus.publish("ret/stranger", Map.of("bytes", new byte[1_000_000]));
        }
        publish("ret/z");
        blocked.release();

        assertThat(gather.exits(0).err.text()).isEmpty();
        List<JsonNode> lines = Run.parse(blocked.printed.lines());
        assertThat(lines).map(line -> line.path("tag").asText()).startsWith("ret/a", "ret/z");
        assertThat(lines.subList(2, lines.size())).isNotEmpty().allSatisfy(line -> {
            assertThat(line.at("/gap/cause").asText()).isEqualTo("overrun");
            assertThat(line.at("/gap/lost").asLong()).isPositive();
        });
    }

    @Test
    void warnsThatAfterAGapTheSilentMayHaveAnswered() {
        var gap = new Gap(Gap.Cause.DISCONNECTED, OptionalLong.empty());
        var result = new Gather.Result(Map.of(), List.of("a"), List.of(), false, List.of(gap), 0);

        assertThat(GatherCommand.warnings(result, 3, Duration.ofSeconds(5)))
                .containsExactly(
                        "1 of 3 agents answered within 5s", "events were lost meanwhile, so more may have answered");
    }

    @Test
    void ignoresAForgedReplyAndSaysSo() throws Exception {
        X509Bundle authority =
                request("Fleet CA").setIsCertificateAuthority(true).buildSelfSigned();
        try (Hub secure = Hub.bind("tls://127.0.0.1:0" + member("hub", authority));
                Bus web2 = Bus.connect(secure.addresses().get(0) + member("web2", authority))) {
            web2.subscribe("run", job -> {
                web2.publish("ret/web1", Map.of());
                web2.publish("ret/web2", Map.of());
            });
            String master = secure.addresses().get(0) + member("master", authority);

            Run gather = Run.start("gather", master, "run", "--replies=ret/{name}", "--count=1", "--timeout=1m");

            assertThat(gather.exits(0).tags()).containsExactly("ret/web2");
            assertThat(gather.err.lines()).containsExactly("sluice: ignored 1 event sent in another agent's name");
        }
    }

    /** The settings of an address that show a new certificate of this name. */
    private String member(String name, X509Bundle authority) throws Exception {
        X509Bundle issued = request(name).addSanIpAddress("127.0.0.1").buildIssuedBy(authority);
        return "?cert=" + Files.writeString(directory.resolve(name + ".pem"), issued.getCertificatePathPEM())
                + "&key=" + Files.writeString(directory.resolve(name + ".key"), issued.getPrivateKeyPEM())
                + "&ca=" + Files.writeString(directory.resolve("ca.pem"), authority.getRootCertificatePEM());
    }

    private static CertificateBuilder request(String name) {
        return new CertificateBuilder().subject("CN=" + name);
    }
}
