package dev.sluice.nats;

import dev.sluice.client.Client;

/**
 * What the parts of one session share.
 *
 * @param id tells this client's messages and consumers from others'
 */
record Context(Client client, NatsConfig config, Loop loop, StreamReader stream, Goodbyes goodbyes, String id) {
    /** The subjects of events. */
    Subjects subjects() {
        return new Subjects(config.stream());
    }

    /** The name that this client claims. */
    String name() {
        return client.settings().name();
    }
}
