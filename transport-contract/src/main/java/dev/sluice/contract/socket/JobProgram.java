package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.contract.Payloads;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** Starts a daemon while it is connected, prints the daemon's pid, publishes a result, and ends without closing its bus. */
final class JobProgram {
    static final int RESULT_SIZE = 350_000;

    private JobProgram() {}

    public static void main(String[] args) throws IOException {
        Bus bus = Bus.connect(args[0]);
        bus.inbox("cancel");
        bus.publish("started", Payloads.numbered(0));
        bus.flush();
        Process daemon = new ProcessBuilder("sleep", "120")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        System.out.println(daemon.pid());
        bus.publish("result", Payloads.sized(0, RESULT_SIZE));
        bus.flush();
    }
}
