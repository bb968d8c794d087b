package dev.sluice.unix;

import dev.sluice.Hub;
import dev.sluice.SluiceException;
import dev.sluice.contract.socket.Parent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;

/**
 * For each address that it is told, starts several hubs at once and prints how each fared. Takes their number and a
 * spare address.
 */
final class ContenderProgram {
    static final String WON = "won";

    private ContenderProgram() {}

    public static void main(String[] args) {
        // Loads the classes, so that the race is for the lock.
        Hub.bind(args[1]).close();
        System.out.println("ready");
        Parent.obey(address -> race(address, Integer.parseInt(args[0])).forEach(System.out::println));
    }

    private static List<String> race(String address, int hubs) {
        var start = new Phaser(hubs);
        List<CompletableFuture<String>> outcomes = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            return bind(address);
                        },
                        task -> new Thread(task).start()))
                .limit(hubs)
                .toList();
        return outcomes.stream().map(CompletableFuture::join).toList();
    }

    private static String bind(String address) {
        try {
            Hub.bind(address);
            return WON;
        } catch (SluiceException e) {
            return e.reason() + " " + e.getMessage();
        }
    }
}
