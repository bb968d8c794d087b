package dev.sluice.unix;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.SubscribeOptions;
import dev.sluice.contract.Await;
import dev.sluice.contract.Payloads;
import dev.sluice.contract.socket.Parent;

/** Takes lines of an address and the steps to try there, and answers with the steps that worked and the first failure. */
final class VisitorProgram {
    private VisitorProgram() {}

    public static void main(String[] args) {
        Parent.obey(line -> {
            try {
                visit(line.split(" ", -1));
                System.out.println("done");
            } catch (SluiceException e) {
                Parent.report(e);
            }
        });
    }

    private static void visit(String[] words) {
        if (words[1].equals("bind")) {
            Hub.bind(words[0]).close();
            return;
        }
        try (Bus bus = Bus.connect(words[0])) {
            for (int step = 1; step < words.length; step++) {
                switch (words[step]) {
                    case "publish" -> {
                        bus.publish("visit", Payloads.numbered(0));
                        bus.flush();
                    }
                    case "listen" ->
                        Await.event(bus.inbox(SubscribeOptions.of("*").fromStart()));
                    case "connect" -> {}
                    default -> throw new IllegalArgumentException(words[step]);
                }
                System.out.print(words[step] + " ");
            }
        }
    }
}
