package dev.sluice.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressRankingTest {
    private static final SocketAddress A = at("127.0.0.2", 1);
    private static final SocketAddress B = at("127.0.0.3", 1);
    private static final SocketAddress C = at("127.0.0.4", 1);

    private final AddressRanking ranking = new AddressRanking();

    @Test
    void theHostThatWorkedLastComesFirstOnAnyPort() {
        ranking.order(List.of(A, B));
        ranking.onUp("pull", at("127.0.0.3", 2));
        ranking.onDown("pull", false);

        assertThat(ranking.order(List.of(C, A, B))).containsExactly(B, A, C);
    }

    @Test
    void aConnectionJoinsTheOtherOneWhereItIsUp() {
        ranking.order(List.of(A, B));
        ranking.onUp("pull", B);
        ranking.onUp("pub", A);
        ranking.onDown("pub", false);

        assertThat(ranking.order(List.of(A, B))).containsExactly(B, A);
    }

    @Test
    void hostsThatHangUpAtOnceGiveWayInTurn() {
        for (SocketAddress expected : List.of(A, B, C, A)) {
            assertThat(ranking.order(List.of(A, B, C))).startsWith(expected);
            ranking.onUp("pub", expected);
            ranking.onDown("pub", true);
        }
    }

    private static SocketAddress at(String host, int port) {
        return new InetSocketAddress(host, port);
    }
}
