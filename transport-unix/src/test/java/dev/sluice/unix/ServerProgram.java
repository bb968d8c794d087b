package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Payload;
import dev.sluice.SluiceException;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.socket.Parent;
import java.util.concurrent.CountDownLatch;

/** Serves {@code echo}, and {@code hang}, which never answers. Each line of input is the size of a reply to ask for. */
final class ServerProgram {
    private ServerProgram() {}

    public static void main(String[] args) {
        try (Bus bus = Bus.connect(args[0])) {
            bus.serve("echo", Event::payload);
            bus.serve("hang", ServerProgram::hang);
            System.out.println("serving");
            Parent.obey(size -> ask(bus, Integer.parseInt(size)));
        }
    }

    private static Payload hang(Event request) throws InterruptedException {
        System.out.println("running");
        new CountDownLatch(1).await();
        return request.payload();
    }

    private static void ask(Bus bus, int size) {
        try {
            System.out.println(bus.request("size", Payloads.numbered(size), Await.PATIENCE)
                    .payload()
                    .size());
        } catch (SluiceException e) {
            Parent.report(e);
        }
    }
}
