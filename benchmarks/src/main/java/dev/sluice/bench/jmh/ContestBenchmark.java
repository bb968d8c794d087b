package dev.sluice.bench.jmh;

import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.process.Resources;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A benchmark that every contender runs. */
@State(Scope.Benchmark)
public abstract class ContestBenchmark extends FlowBenchmark {
    @Param({"sluice-unix", "sluice-tcp", "sluice-direct", "jeromq", "nats", "redis", "relay", "aeron"})
    public String contender = "";

    final Flow flowOf(Resources owner, int subscribers, Load load, Runnable onArrival) throws Exception {
        var opened = new Flow(Contenders.start(contender, owner), subscribers);
        opened.use(load, onArrival);
        return opened;
    }
}
