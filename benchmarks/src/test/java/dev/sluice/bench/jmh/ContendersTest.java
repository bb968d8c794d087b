package dev.sluice.bench.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.Contenders;
import dev.sluice.bench.contender.StoredContenders;
import dev.sluice.bench.contender.Tags;
import dev.sluice.bench.process.Resources;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("long")
class ContendersTest {
    static Stream<String> installed() {
        return installed(Stream.concat(Contenders.COMPARED.stream(), Contenders.VARIANTS.stream()));
    }

    static Stream<String> installedWithAStore() {
        return installed(StoredContenders.COMPARED.stream());
    }

    private static Stream<String> installed(Stream<String> names) {
        return names.filter(name -> {
            Optional<String> missing = Contenders.missingProgram(name);
            missing.ifPresent(program -> System.err.println(name + " is not tested: " + program + " is not installed"));
            return missing.isEmpty();
        });
    }

    @ParameterizedTest
    @MethodSource("installed")
    void deliversEveryLoadToTwoSubscribersAndLeavesNoProcess(String name) throws Exception {
        var deliveries = new AtomicLong();
        try (var resources = new Resources()) {
            Contender contender = Contenders.start(name, resources);
            var flow = new Flow(contender, 2);
            long counted = 0;
            for (Load load : List.of(Load.encoded(128), Load.encoded(1 << 16), Load.encoded(1 << 20), Load.maps())) {
                flow.use(load, deliveries::incrementAndGet);
                for (int i = 0; i < 4; i++) {
                    counted += flow.flood(System.nanoTime());
                }
            }
            if (!Contenders.LIMITS.contains(name)) {
                var other = new Flow(contender.anotherPublisher(), "big", 1);
                other.use(Load.encoded(1 << 20), deliveries::incrementAndGet);
                counted += other.flood(System.nanoTime());
            }
            if (Contenders.WITH_REQUESTS.contains(name)) {
                byte[] question = Load.payload(128, 0);
                contender.serveEchoes("ask", tag -> Tags.check(tag, 0));
                assertThat(contender
                                .request(new Tags("ask", contender.separator()).next(), question)
                                .toByteArray())
                        .isEqualTo(question);
            }
            assertThat(counted).isGreaterThanOrEqualTo(2 * 16);
            assertThat(deliveries).hasValue(counted);
        }
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("installedWithAStore")
    void acknowledgesAndDeliversFromAStoreAndLeavesNoProcess(String name) throws Exception {
        var deliveries = new AtomicLong();
        try (var resources = new Resources()) {
            var flow = new Flow(StoredContenders.start(name, StoredContenders.EACH_SECOND, resources), 1);
            flow.use(Load.encoded(128), deliveries::incrementAndGet);
            for (int i = 0; i < 5000; i++) {
                flow.publish();
            }
            flow.awaitAcknowledged();
            flow.drain();
            assertThat(deliveries).hasValue(5000);
        }
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }
}
