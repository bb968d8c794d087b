package dev.sluice;

import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Is told who is connected, and then of each change, one call at a time and in order, never on an I/O thread. It may
 * block, and may call the bus. Whatever it throws is logged, and the calls go on.
 */
public interface PresenceListener {
    /**
     * Takes everyone who is present, in the order in which they joined, in place of all that it knew. This is the first
     * call. It comes again after a reconnect, and when the listener has fallen too far behind.
     */
    void onSnapshot(List<Presence> clients) throws Exception;

    /** Is told that a client has joined. */
    default void onJoin(Presence client) throws Exception {}

    /** Is told that a client has left. */
    default void onLeave(Presence client, Presence.Departure how) throws Exception {}

    /** Is told, last of all, that the watch has ended although nobody closed it: a hub refused it, or the bus failed. */
    default void onFailure(SluiceException cause) {
        LoggerFactory.getLogger(PresenceListener.class).error("A watch of presence has ended: {}", cause.getMessage());
    }
}
