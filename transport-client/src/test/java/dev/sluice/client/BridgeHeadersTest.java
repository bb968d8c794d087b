package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Headers;
import dev.sluice.Sender;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BridgeHeadersTest {
    private static final Sender WEB = new Sender(Sender.Proof.OS_USER, "web", "");

    @Test
    void theFirstBridgeStatesTheSenderAndLaterOnesKeepThat() {
        assertThat(BridgeHeaders.origin(Map.of(), WEB)).isEqualTo("user:web");
        assertThat(BridgeHeaders.origin(Map.of(Headers.ORIGIN, "cert:db"), WEB)).isEqualTo("cert:db");
    }

    @Test
    void theLongestIdentityStandsAsItIs() {
        String identity = "\u200c".repeat(85);

        assertThat(BridgeHeaders.origin(Map.of(), new Sender(Sender.Proof.CERTIFICATE, identity, "")))
                .isEqualTo("cert:" + identity);
    }

    @Test
    void anOriginThatAHubWouldRefuseIsUnverified() {
        for (String origin : new String[] {"", "a\tb", "x".repeat(261)}) {
            assertThat(BridgeHeaders.origin(Map.of(Headers.ORIGIN, origin), WEB))
                    .isEqualTo("unverified");
        }
    }

    @Test
    void aViaThatNamesNoHubsIsAbsent() {
        String two = "00000000000000a1,ffffffffffffffff";

        assertThat(BridgeHeaders.via(two)).isEqualTo(two);
        assertThat(BridgeHeaders.via("1.1 proxy\t")).isEmpty();
    }
}
