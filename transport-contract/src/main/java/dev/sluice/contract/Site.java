package dev.sluice.contract;

import dev.sluice.Bridge;
import dev.sluice.BridgeOptions;
import dev.sluice.Bus;
import dev.sluice.Delivery;
import dev.sluice.Event;
import dev.sluice.Hub;
import dev.sluice.Inbox;
import dev.sluice.SubscribeOptions;
import java.util.ArrayList;
import java.util.List;

/** One of the hubs that a case joins with bridges, and a client of it. */
record Site(Rig rig, String address, Hub hub, Bus bus) {
    static Site open(Rig rig, String... hubSettings) {
        String address = rig.freshAddress();
        Hub hub = rig.bind(address, rig.hubOptions(hubSettings));
        return new Site(rig, address, hub, rig.connect(address, rig.clientOptions("hold=1m")));
    }

    /** Starts a bridge on clients of its own, and waits until it is live. */
    Bridge bridgeTo(Site target, BridgeOptions options) {
        Bridge bridge = rig.closeLater(connect().bridgeTo(target.connect(), options));
        Await.result(bridge.whenLive());
        return bridge;
    }

    Bus connect() {
        return rig.connect(address, rig.clientOptions("hold=1m"));
    }

    /** Publishes an event under each tag, and waits until they are accepted. */
    void publish(String... tags) {
        for (String tag : tags) {
            bus.publish(tag, Payloads.numbered(0));
        }
        bus.flush();
    }

    /** Subscribes at the oldest event. */
    Inbox replay(String... patterns) {
        return bus.inbox(SubscribeOptions.of(patterns).fromStart());
    }

    /** The tags that come before this one, with {@code gap} in the place of each gap. */
    static List<String> before(String last, Inbox inbox) {
        List<String> seen = new ArrayList<>();
        while (true) {
            Delivery next = Await.delivery(inbox);
            String tag = next instanceof Event event ? event.tag() : "gap";
            if (tag.equals(last)) {
                return seen;
            }
            seen.add(tag);
        }
    }
}
