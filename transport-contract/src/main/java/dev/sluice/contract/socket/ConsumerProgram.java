package dev.sluice.contract.socket;

import dev.sluice.Bus;
import dev.sluice.Event;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the numbers of some {@code work} events, and keeps its cursor in a file. Takes address, file and count. */
final class ConsumerProgram {
    private ConsumerProgram() {}

    public static void main(String[] args) throws IOException {
        Path stored = Path.of(args[1]);
        SubscribeOptions work = SubscribeOptions.of("work");
        try (Bus bus = Bus.connect(args[0])) {
            Inbox inbox = bus.inbox(Files.exists(stored) ? work.after(Files.readString(stored)) : work.fromStart());
            for (int left = Integer.parseInt(args[2]); left > 0; left--) {
                Event event = Await.event(inbox);
                System.out.println(Payloads.numberOf(event));
                Files.writeString(stored, event.cursor());
            }
        }
    }
}
