package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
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
    void namesWhoIsMissing() throws Exception {
        Run gather = Run.start("gather", address, "run", "--replies=ret/{name}", "--agents=x,y", "--timeout=1s");

        assertThat(gather.exits(3).err.text()).contains("0 of 2 agents answered within 1s; missing: x, y");
    }
}
