package dev.sluice.contract;

import static java.util.stream.Collectors.joining;

import dev.sluice.Presence;
import dev.sluice.PresenceListener;
import dev.sluice.SluiceException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps what a watch of presence is told, as lines such as {@code snapshot a b}, {@code join c} and {@code GOODBYE c}. */
public final class PresenceRecorder implements PresenceListener {
    private final Queue<String> lines = new ConcurrentLinkedQueue<>();

    /** Makes one that has been told nothing. */
    public PresenceRecorder() {}

    @Override
    public void onSnapshot(List<Presence> clients) {
        lines.add(clients.stream().map(Presence::name).collect(joining(" ", "snapshot ", "")));
    }

    @Override
    public void onJoin(Presence client) {
        lines.add("join " + client.name());
    }

    @Override
    public void onLeave(Presence client, Presence.Departure how) {
        lines.add(how + " " + client.name());
    }

    @Override
    public void onFailure(SluiceException cause) {
        lines.add("failure " + cause.reason());
    }

    /** Waits for the next line. */
    public String next() {
        Await.until("the watch is told something", () -> !lines.isEmpty());
        return lines.remove();
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }
}
