package dev.sluice.bench.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Payload;
import dev.sluice.bench.contender.Contender;
import dev.sluice.bench.contender.Tags;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowTest {
    @Test
    void theMapHasEightKeys() throws Exception {
        var contender = new Faulty(1);
        contender.subscribe("job", new Tally((tag, payload) -> {}));
        Load.maps().source().publish(contender, Contender.TAG, 0);
        assertThat(contender.last.data()).hasSize(8);
    }

    @Test
    void eachEventHasANewTagOfFortyBytesThatReceiversCheck() {
        var tags = new Tags("job", '/');
        List<String> made = Stream.generate(tags::next).limit(1235).toList();

        assertThat(made).doesNotHaveDuplicates().endsWith("job/00000000000000001234/ret/agent-00042");
        assertThat(made.get(1234).getBytes(UTF_8)).hasSize(40);
        Tags.check(made.get(1234), 1234);
        assertThatThrownBy(() -> Tags.check(made.get(234), 1234)).hasMessageContaining("not that of event 1234");
    }

    @ParameterizedTest
    @ValueSource(ints = {9, 128, 1024, 65_536, 100_000, 1 << 20})
    void anEncodedPayloadIsAMapOfExactlyItsSize(int size) {
        Payload payload = Payload.wrap(Load.payload(size, 2));
        assertThat(payload.size()).isEqualTo(size);
        assertThat(payload.data().getBytes("b")).endsWith((byte) 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aLostOrRepeatedEventFailsTheRun(int copiesOfTheFifth) throws Exception {
        var flow = new Flow(new Faulty(copiesOfTheFifth), 1);
        flow.use(Load.encoded(128), () -> {});
        assertThatThrownBy(() -> flow.flood(System.nanoTime())).hasMessageContaining("has the mark");
    }

    /** Delivers on the publisher's thread, the fifth event any number of times. */
    private static final class Faulty implements Contender {
        private final int copiesOfTheFifth;
        private Receiver receiver;
        private Payload last;
        private int published;

        Faulty(int copiesOfTheFifth) {
            this.copiesOfTheFifth = copiesOfTheFifth;
        }

        @Override
        public void subscribe(String family, Receiver receiver) {
            this.receiver = receiver;
        }

        @Override
        public void publish(String tag, byte[] payload) {
            last = Payload.wrap(payload);
            for (int i = ++published == 5 ? copiesOfTheFifth : 1; i > 0; i--) {
                receiver.onEvent(tag, last);
            }
        }
    }
}
