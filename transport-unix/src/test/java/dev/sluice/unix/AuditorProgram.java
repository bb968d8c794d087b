package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.socket.Parent;
import java.time.Duration;

/** Subscribes with a long hold at the address that it is given, and consumes nothing. */
final class AuditorProgram {
    static final SubscribeOptions AUDIT = SubscribeOptions.of("audit").withHold(Duration.ofHours(1));

    private AuditorProgram() {}

    public static void main(String[] args) {
        System.out.println(Bus.connect(args[0]).inbox(AUDIT).cursor());
        Parent.obey(line -> {});
    }
}
