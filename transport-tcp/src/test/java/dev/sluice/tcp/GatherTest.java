package dev.sluice.tcp;

import static dev.sluice.contract.Await.PATIENCE;
import static dev.sluice.contract.Payloads.numberOf;
import static dev.sluice.contract.Payloads.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.Bus;
import dev.sluice.Gather;
import dev.sluice.Hub;
import dev.sluice.Payload;
import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which replies count. */
class GatherTest implements OverTls {
    private static final String REPLIES = "job/42/ret/{name}";
    private static final Payload JOB = numbered(42);

    @Test
    void ofFiveAgentsThreeAnswerOneAnswersTwiceAndOneIsSilent(Rig rig) {
        rig.hub();
        for (String name : List.of("a", "b", "c")) {
            answering(agent(rig, name), name);
        }
        answering(agent(rig, "twice"), "twice", "twice");
        answering(agent(rig, "silent"));
        Bus bus = agent(rig, "master");

        Gather.Result result = Gather.from("job/42/ret/{name}", List.of("a", "b", "c", "twice", "silent"))
                .run(bus, "job/42/run", JOB, Duration.ofSeconds(3));

        assertThat(result.replies()).containsOnlyKeys("a", "b", "c", "twice");
        assertThat(result.answered()).containsExactlyElementsOf(result.replies().keySet());
        assertThat(numberOf(result.replies().get("twice"))).isZero();
        assertThat(result.missing()).containsExactly("silent");
        assertThat(result.complete()).isFalse();
        assertThat(result.lostEvents()).isFalse();
    }

    @Test
    void oneAgentCannotAnswerForAnother(Rig rig) {
        rig.hub();
        answering(agent(rig, "web1"), "web2", "web1");
        Bus web2 = agent(rig, "web2");
        web2.subscribe("job/42/ret/web1", afterTheForgery -> web2.publish("job/42/ret/web2", numbered(7)));

        Gather.Result result =
                Gather.from(REPLIES, List.of("web1", "web2")).run(rig.bus(), "job/42/run", JOB, PATIENCE);

        assertThat(result.forged()).isEqualTo(1);
        assertThat(result.answered()).containsExactly("web1", "web2");
        assertThat(result.replies().get("web2").sender().identity()).isEqualTo("web2");
    }

    @Test
    void aTagBelowAnAgentsReplyIsNoOtherAgent(Rig rig) {
        rig.hub();
        answering(agent(rig, "web1"), "web1/progress", "web1");
        Gather.Result result = Gather.first(REPLIES, 1).run(rig.bus(), "job/42/run", JOB, PATIENCE);
        assertThat(result.answered()).containsExactly("web1");
        assertThat(result.forged()).as("replies taken for another agent's").isZero();
    }

    @Test
    void oneAgentCannotFillACount(Rig rig) {
        rig.hub();
        answering(agent(rig, "web1"), "x", "y", "web1");
        Gather.Result result = Gather.first(REPLIES, 1).run(rig.bus(), "job/42/run", JOB, PATIENCE);
        assertThat(result.answered()).containsExactly("web1");
        assertThat(result.forged()).isEqualTo(2);
    }

    @Test
    void theFirstAgentsAreStreamedOnTheCallingThreadAndNothingStaysBehind(Rig rig) {
        Hub hub = rig.hub("clientAuth=none");
        answering(rig.bus(), "a", "a", "", "b", "c");
        Thread caller = Thread.currentThread();
        var streamed = new ArrayList<String>();

        Gather.Result result = Gather.first(REPLIES, 2).stream(
                rig.bus(), "job/42/run", JOB, ChronoUnit.FOREVER.getDuration(), (name, reply) -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    streamed.add(name + numberOf(reply));
                });

        assertThat(streamed).containsExactly("a0", "b3");
        assertThat(result).isEqualTo(new Gather.Result(Map.of(), List.of("a", "b"), List.of(), true, List.of(), 0));
        Await.until("only the agent is subscribed", () -> subscriptions(hub) == 1);
    }

    @Test
    void namesAreLiteralAndStrangersAreIgnored(Rig rig) {
        rig.hub("clientAuth=none");
        answering(rig.bus(), "web1", "web[1]", "a/b", "*");
        Gather.Result result =
                Gather.from(REPLIES, List.of("*", "web[1]", "a/b", "*")).run(rig.bus(), "job/42/run", JOB, PATIENCE);
        assertThat(result.answered()).containsExactly("web[1]", "a/b", "*");
    }

    @Test
    void aHandlerCanGatherOnItsOwnBusWithTheNameInTheMiddle(Rig rig) {
        rig.hub();
        Bus bus = agent(rig, "web1");
        bus.subscribe("run", job -> bus.publish("[/web1/]", job.payload()));
        bus.subscribe("start", event -> {
            Gather.Result result = Gather.first("[/{name}/]", 1).run(bus, "run", JOB, PATIENCE);
            bus.publish("done", result.replies().get("web1").payload());
        });
        var done = bus.inbox("done");

        bus.publish("start", numbered(0));
        assertThat(Await.event(done).payload()).isEqualTo(JOB);
    }

    @Test
    void badArgumentsAreNamedAndNothingIsPublished(Rig rig) {
        Hub hub = rig.hub();
        Bus bus = rig.bus();
        Gather good = Gather.first(REPLIES, 1);

        refused("exactly once", () -> Gather.first("ret/*", 1));
        refused("exactly once", () -> Gather.first("{name}/{name}", 1));
        refused("wildcard", () -> Gather.first("job/*/ret/{name}", 1));
        refused("at least 1", () -> Gather.first(REPLIES, 0));
        refused("empty", () -> Gather.from(REPLIES, List.of()));
        refused("control character", () -> Gather.from(REPLIES, List.of("a\n")));
        refused("1024", () -> Gather.from(REPLIES, List.of("a".repeat(1020))));
        refused("more than zero", () -> good.run(bus, "run", JOB, Duration.ZERO));
        refused("count as a reply", () -> good.run(bus, "job/42/ret/run", JOB, PATIENCE));
        bus.flush();
        assertThat(hub.status().traffic().events()).isZero();
    }

    private static void refused(String words, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(words);
    }

    /** Answers the job under each of these names in turn, with numbered replies. */
    private static void answering(Bus agent, String... names) {
        agent.subscribe("job/42/run", job -> {
            for (int i = 0; i < names.length; i++) {
                agent.publish("job/42/ret/" + names[i], numbered(i));
            }
        });
    }

    private static int subscriptions(Hub hub) {
        return hub.status().clients().stream()
                .mapToInt(client -> client.subscriptions().size())
                .sum();
    }
}
