package dev.sluice.unix;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.contract.socket.LeakCheck;
import io.netty.buffer.PooledByteBufAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LeakCheck.class)
class LeakCheckTest {
    @Test
    void aPlantedLeakFailsTheCheckAndIsTracedToItsSource() {
        plantALeak();

        assertThatThrownBy(LeakCheck::assertNoLeak)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("plantALeak");
    }

    private static void plantALeak() {
        PooledByteBufAllocator.DEFAULT.directBuffer(16).writeByte(1);
    }
}
