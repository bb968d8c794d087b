package dev.sluice.core.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Headers;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeStep;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hub checks headers itself, whatever the client has checked. */
class ExtensionTest {
    private static final BridgeStep STEP =
            new BridgeStep(BridgeStep.Kind.EVENT, new BridgeClaim("up", 1, 1), 1, "cursor", List.of());

    @ParameterizedTest
    @ValueSource(strings = {"via", "origin", "Origin", "sluice-error"})
    void anEventThatIsNoStepOfABridgeMayHaveNoReservedHeader(String name) {
        assertThatThrownBy(() -> roundTrip(Map.of(name, "user:root"), null)).hasMessageContaining("is reserved");
    }

    @Test
    void aStepMayHaveViaAndTheLongestOriginButNoHeaderOfAHub() {
        Map<String, String> headers =
                Map.of(Headers.VIA, "00000000000000a1", Headers.ORIGIN, "cert:" + "x".repeat(Envelope.MAX_IDENTITY));

        assertThat(roundTrip(headers, STEP)).isEqualTo(new Extension(headers, STEP));
        assertThatThrownBy(() -> roundTrip(Map.of("sluice-error", "x"), STEP)).hasMessageContaining("is reserved");
    }

    private static Extension roundTrip(Map<String, String> headers, BridgeStep step) {
        return Extension.read(new Extension(headers, step).encode().position(Short.BYTES));
    }
}
